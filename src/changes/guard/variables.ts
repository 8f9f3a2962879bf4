import { type Term, termsOf } from "./assertions.js";
import { statementEnd, textAt } from "./spans.js";
import type { Source, Span } from "./tokens.js";

/** Each variable that a stretch of code declares, with its value when it is assigned once. */
export type Variables = Map<string, Term[] | undefined>;

const LONGEST_VALUE = 60;

export function variablesIn(source: Source, { first, last }: Span): Variables {
  const variables: Variables = new Map();

  for (let index = first; index < last; index++) {
    if (!isDeclared(source, index)) continue;

    const name = textAt(source, index);
    variables.set(name, variables.has(name) ? undefined : valueAssigned(source, index));
  }
  return variables;
}

function isDeclared(source: Source, index: number): boolean {
  const [before, next] = [textAt(source, index - 1), textAt(source, index + 1)];
  const token = source.tokens[index];
  if (token?.kind !== "word" || before === ".") return false;

  const open = token.parent ?? -1;
  if (textAt(source, open) === "(" && (before === "(" || before === ",")) {
    // A parameter is declared here, and a keyword argument is not.
    return /^(?:def|function|func|fn)$/.test(textAt(source, open - 2)) || next === "=>";
  }

  return (
    /^(?::?=|=>)$/.test(next) ||
    /^(?:const|let|var|for|as)$/.test(before) ||
    (next === "," && /^:?=$/.test(textAt(source, index + 3)))
  );
}

function valueAssigned(source: Source, index: number): Term[] | undefined {
  if (!/^:?=$/.test(textAt(source, index + 1))) return undefined;

  const last = statementEnd(source, index);
  return last - index < LONGEST_VALUE ? termsOf(source, { first: index + 2, last }) : undefined;
}

/** The literal that a variable stands for, if its value is nothing more. */
export function literalOf(variables: Variables, name: string): Term | undefined {
  const [term, more] = variables.get(name) ?? [];
  return !more && (term?.kind === "string" || term?.kind === "number") ? term : undefined;
}
