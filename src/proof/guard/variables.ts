import { type Branch, leavesIn, type Span, within } from "../../syntax/tree.js";
import { type Code, captured, textAt } from "./code.js";
import { isLiteral, type Term, termsOf } from "./terms.js";

/** Each variable that a stretch of code declares, with its value when it is assigned once. */
export type Variables = Map<string, Term[] | undefined>;

/** A name, where it is declared or assigned. */
export interface Binding extends Span {
  name: string;
  value?: Branch;
  /** The node that it is the name of, such as a function. */
  definition?: Branch;
}

const LONGEST_VALUE = 60;

/** In the order of the text. */
export function bindingsIn(code: Code, capture: "variable" | "label"): Binding[] {
  return captured(code, capture).flatMap(({ branch, match }) => {
    const value = match.value?.[0];
    if (branch.first === branch.last) {
      const { first, parent } = branch;
      const definition = textAt(code, first + 1) === "(" ? parent : undefined;
      return { first, last: first, name: textAt(code, first), value, definition };
    }

    // As in `got, want := f(), 3`.
    const [names, values] = [partsOf(branch), partsOf(value)];
    const isPaired = names.length === values.length && /list|tuple/.test(value?.type ?? "");

    return leavesIn(code, branch, LONGEST_VALUE).flatMap(({ kind, text: name }, offset) => {
      const first = branch.first + offset;
      const own = isPaired ? values[names.findIndex((each) => each.first === first)] : undefined;
      return kind === "word" ? { first, last: first, name, value: own } : [];
    });
  });
}

function partsOf(list: Branch | undefined): Branch[] {
  return list?.children.filter(({ isNamed }) => isNamed) ?? [];
}

export function variablesIn(code: Code, bindings: Binding[], span: Span): Variables {
  const variables: Variables = new Map();

  for (const { name, value } of within(bindings, span)) {
    const isKnown = value && !variables.has(name) && value.last - value.first < LONGEST_VALUE;
    variables.set(name, isKnown ? termsOf(code, value) : undefined);
  }
  return variables;
}

/** The literal that a variable stands for, if its value is nothing more. */
export function literalOf(variables: Variables, name: string): Term | undefined {
  const [term, more] = variables.get(name) ?? [];
  return term && !more && isLiteral(term) ? term : undefined;
}
