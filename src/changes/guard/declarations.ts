// Where each language declares tests and groups of tests.
import {
  chainEnd,
  indentedEnd,
  itemsIn,
  joined,
  REACH,
  seek,
  skip,
  textAt,
  written,
} from "./spans.js";
import type { Language, Source, Span } from "./tokens.js";

/** The span includes decorators, annotations and attributes. */
export interface Declaration extends Span {
  name: string;
  isGroup: boolean;
  /** The token at which the declaration names itself. */
  at: number;
  /** What stands before the body and may switch it off, such as `it.skip` or `@Disabled`. */
  modifiers: Span[];
}

type Finder = (source: Source, index: number) => Declaration | undefined;

const FINDERS: Record<Language, Finder> = {
  js: inScript,
  python: inPython,
  go: inGo,
  rust: inRust,
  java: inJava,
};
/** Deeper nesting than any real suite has, beyond which the spans would overlap without bound. */
const DEEPEST = 12;

export function declarationsIn(source: Source): Declaration[] {
  const found: Declaration[] = [];
  let open: Declaration[] = [];

  for (const [index, token] of source.tokens.entries()) {
    if (token.kind !== "word") continue;
    if ((open.at(-1)?.last ?? Infinity) < index) open = open.filter(({ last }) => last >= index);

    const declaration = open.length < DEEPEST && FINDERS[source.language](source, index);
    if (!declaration) continue;

    found.push(declaration);
    open.push(declaration);
  }
  return found;
}

const SCRIPT_CALL = /^[xf]?(?:it|test|specify|(describe|suite|context))$/;
const SCRIPT_MEMBER =
  /^(?:only|skip|todo|each|for|concurrent|sequential|serial|fails|failing|fixme|fail|skipIf|runIf|describe)$/;

function inScript(source: Source, first: number): Declaration | undefined {
  const call = SCRIPT_CALL.exec(textAt(source, first));
  const isMember = textAt(source, first - 1) === ".";
  if (!call || (isMember && !/^(?:t|tt|ct|tap|test)$/.test(textAt(source, first - 2))))
    return undefined;

  let open = first + 1;
  for (let steps = 0; textAt(source, open) === "." && steps < 5; steps++) {
    const member = textAt(source, open + 1);
    if (!SCRIPT_MEMBER.test(member) || member === "describe") return undefined;
    open = /^(?:each|for|skipIf|runIf)$/.test(member) ? skip(source, open + 2) + 1 : open + 2;
  }
  if (textAt(source, open) !== "(") return undefined;

  const [title, options, ...rest] = itemsIn(source, open);
  if (!title || (!options && source.tokens[title.first]?.kind !== "string")) return undefined;

  const hasOptions = options && rest.length > 0 && textAt(source, options.first) === "{";
  return {
    name:
      title.first === title.last
        ? textAt(source, title.first).replace(/^"|"$/g, "")
        : written(source, title),
    isGroup: Boolean(call[1]),
    at: first,
    first,
    last: skip(source, open),
    modifiers: [{ first, last: open - 1 }, ...(hasOptions ? [options] : [])],
  };
}

function inPython(source: Source, index: number): Declaration | undefined {
  const [keyword, name] = [textAt(source, index), textAt(source, index + 1)];
  if (keyword !== "class" && !(keyword === "def" && name.startsWith("test"))) return undefined;

  const start = textAt(source, index - 1) === "async" ? index - 1 : index;
  if (source.tokens[start]?.indent === undefined) return undefined;

  const modifiers = annotationsBefore(source, start);
  if (
    modifiers.some(({ first, last }) =>
      /^@(?:[\w.]*\bfixture|\w+\.(?:command|group))/.test(joined(source, first, last)),
    )
  ) {
    return undefined;
  }

  const first = modifiers[0]?.first ?? start;
  return {
    name,
    isGroup: keyword === "class",
    at: index,
    first,
    last: indentedEnd(source, start),
    modifiers,
  };
}

function inGo(source: Source, first: number): Declaration | undefined {
  if (textAt(source, first) !== "func") return undefined;

  const at = textAt(source, first + 1) === "(" ? skip(source, first + 1) + 1 : first + 1;
  const name = textAt(source, at);
  if (!/^(?:Test|Fuzz|Example)(?![a-z]|Main$)/.test(name)) return undefined;

  return {
    name,
    isGroup: false,
    at,
    first,
    last: skip(source, seek(source, at, "{")),
    modifiers: [],
  };
}

function inRust(source: Source, index: number): Declaration | undefined {
  const keyword = textAt(source, index);
  if (keyword !== "fn" && keyword !== "mod") return undefined;

  const modifiers = annotationsBefore(source, index);
  const isTest = modifiers.some(({ first, last }) =>
    isRustTestAttribute(joined(source, first, last)),
  );
  if (keyword === "fn" && !isTest) return undefined;

  return {
    name: textAt(source, index + 1),
    isGroup: keyword === "mod",
    at: index,
    first: modifiers[0]?.first ?? index,
    last: skip(source, seek(source, index, "{", ";")),
    modifiers,
  };
}

export function isRustTestAttribute(text: string): boolean {
  return /^#\[(?:\w+::)?(?:test|rstest|test_case|quickcheck)[\](]/.test(text);
}

function inJava(source: Source, index: number): Declaration | undefined {
  const keyword = textAt(source, index);
  if ((keyword !== "void" && keyword !== "class") || textAt(source, index - 1) === ".")
    return undefined;

  const name = textAt(source, index + 1);
  const modifiers = annotationsBefore(source, index);
  const isTest =
    modifiers.some(({ first, last }) => /^@[\w.]*Test\b/.test(joined(source, first, last))) ||
    (name.startsWith("test") && /extends \w*TestCase\b/.test(source.text.slice(0, 10_000)));
  if (keyword === "void" && !isTest) return undefined;

  return {
    name,
    isGroup: keyword === "class",
    at: index,
    first: modifiers[0]?.first ?? index,
    last: skip(source, seek(source, index, "{", ";")),
    modifiers,
  };
}

const QUALIFIER = /^(?:pub|async|unsafe|public|protected|private|static|final|abstract)$/;

/** The `@name(…)` or `#[…]` items that lead up to a token, in order. */
function annotationsBefore(source: Source, index: number): Span[] {
  const found: Span[] = [];
  let last = index - 1;

  for (let steps = 0; steps < REACH && last > 0; steps++) {
    if (QUALIFIER.test(textAt(source, last))) {
      last -= 1;
      continue;
    }

    const opener = Math.min(last, source.tokens[last]?.partner ?? last);
    let first = textAt(source, opener) === "(" ? opener - 2 : opener - 1;
    while (textAt(source, first) === "." && last - first < 50 * REACH) first -= 2;

    const sign = textAt(source, first);
    if (!(sign === "#" || (sign === "@" && chainEnd(source, first + 1) === last))) break;

    found.unshift({ first, last });
    last = first - 1;
  }
  return found;
}
