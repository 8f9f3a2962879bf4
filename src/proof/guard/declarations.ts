// The tests and groups of tests that a file declares.
import { type Branch, joined, type Span, within, written } from "../../syntax/tree.js";
import {
  byPosition,
  type Capture,
  type Code,
  captured,
  captureIn,
  itemsIn,
  textAt,
} from "./code.js";

/** The span includes decorators, annotations and attributes. */
export interface Declaration extends Span {
  name: string;
  isGroup: boolean;
  branch: Branch;
  /** Where it is named. */
  title: Span;
  /** What stands before the body and may switch it off, such as `it.skip` or `@Disabled`. */
  modifiers: Span[];
  /** The declarations around it, the outermost first. */
  around: Declaration[];
}

/** Deeper nesting than any real suite has, beyond which the spans would overlap without bound. */
const DEEPEST = 12;

export function declarationsIn(code: Code): Declaration[] {
  const found: Declaration[] = [];
  let open: Declaration[] = [];

  for (const each of candidatesIn(code).filter((it) => it.isGroup || isTest(code, it))) {
    open = open.filter(({ last }) => last >= each.last);
    if (open.length >= DEEPEST) continue;

    const declaration = { ...each, around: open };
    found.push(declaration);
    open = [...open, declaration];
  }
  return code.language.hasOneTestPerName ? withoutReplaced(found) : found;
}

function candidatesIn(code: Code): Declaration[] {
  const annotationsOf = annotationsIn(code);

  return [...captured(code, "test"), ...captured(code, "group")]
    .flatMap((capture) => {
      const { branch, match, last } = capture;
      const { title, options } = headingOf(code, capture);
      if (!title) return [];

      const annotations = annotationsOf(capture, title);
      return {
        name: written(code, title).replace(/^(["'`])([\s\S]*)\1$/, "$2"),
        isGroup: !match.test,
        branch,
        title,
        first: Math.min(capture.first, annotations[0]?.first ?? Infinity),
        last,
        modifiers: [...annotations, ...(match.modifier ?? []), ...options],
        around: [],
      };
    })
    .sort(byPosition);
}

/** A call with one argument declares a test only if that is a title. */
function headingOf(code: Code, { match }: Capture): { title?: Span; options: Span[] } {
  const list = match.arguments?.[0];
  if (!list) return { title: captureIn(match, "name"), options: [] };

  const [title, ...rest] = itemsIn(list);
  const isTitled = rest.length > 0 || code.leaves[title?.first ?? -1]?.kind === "string";
  const options = rest.filter(({ first }) => textAt(code, first) === "{");

  return { title: isTitled ? title : undefined, options };
}

/** Finds the annotations that lead up to a declaration, or stand in it before its name. */
function annotationsIn(code: Code): (declaration: Capture, title: Span) => Span[] {
  const all = captured(code, "annotation");
  const byEnd = new Map(all.map((each) => [each.last, each]));

  return ({ first }, title) => {
    const leading: Span[] = [];
    const end = first - (/^(?:async|pub)$/.test(textAt(code, first - 1)) ? 2 : 1);

    for (let each = byEnd.get(end); each; each = byEnd.get(each.first - 1)) leading.push(each);
    return [...leading.reverse(), ...within(all, { first, last: title.first })];
  };
}

function isTest(code: Code, { name, modifiers }: Declaration): boolean {
  const { language, path, text } = code;
  const texts = modifiers.map((span) => joined(code, span));

  return language.isTest?.({ path, text, name, modifiers: texts }) ?? true;
}

function withoutReplaced(declarations: Declaration[]): Declaration[] {
  const keyOf = ({ name, around }: Declaration): string => `${around.at(-1)?.first} ${name}`;
  const latest = new Map(declarations.map((each) => [keyOf(each), each]));

  return declarations.filter((each) => each.isGroup || latest.get(keyOf(each)) === each);
}
