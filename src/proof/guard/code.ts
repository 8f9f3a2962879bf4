// A parsed file, with what its ecosystem's query found in it.
import { ecosystemOfFormat, grammarOf } from "../../ecosystems/formats.js";
import type { TestCode } from "../../ecosystems/shared/guard.js";
import { type Branch, type Match, readTree, type Span, type Tree } from "../../syntax/tree.js";

export interface Code extends Tree {
  path: string;
  language: TestCode;
}

/** A capture, with the others of its match. */
export interface Capture extends Span {
  branch: Branch;
  match: Match;
}

export function languageOf(path: string): TestCode | undefined {
  return ecosystemOfFormat(grammarOf(path)?.name)?.guard.code;
}

/** Undefined for a language without a grammar, and for a text beyond the parser's bounds. */
export async function readCode(path: string, text: string): Promise<Code | undefined> {
  const [grammar, language] = [grammarOf(path), languageOf(path)];
  if (!grammar || !language) return undefined;

  const tree = await readTree(grammar, text, language.query);
  return tree && { ...tree, path, language };
}

export function captureIn(match: Match, name: string): Capture | undefined {
  const [branch, end] = [match[name]?.[0], match[name]?.at(-1)];
  return branch && end && { first: branch.first, last: end.last, branch, match };
}

/** In the order of the text, the outer before the inner. */
export function captured({ matches }: Code, name: string): Capture[] {
  return matches.flatMap((match) => captureIn(match, name) ?? []).sort(byPosition);
}

export function byPosition(one: Span, other: Span): number {
  return one.first - other.first || other.last - one.last;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.first <= inner.first && inner.last <= outer.last;
}

export function textAt({ leaves }: Tree, index: number): string {
  return leaves[index]?.text ?? "";
}

/** Finds the nearest node around another that has this capture. */
export function nearest(code: Code, name: string): (inner: Branch) => Branch | undefined {
  const branches = new Set(captured(code, name).map(({ branch }) => branch));

  return (inner) => {
    let around = inner.parent;
    while (around && !branches.has(around)) around = around.parent;
    return around;
  };
}

/** What the commas separate in a bracketed list. */
export function itemsIn(list: Branch): Span[] {
  const items: Span[] = [];
  let open: Span | undefined;

  for (const node of list.children.slice(1, -1)) {
    if (node.type === ",") open = undefined;
    else if (open) open.last = node.last;
    else {
      open = { first: node.first, last: node.last };
      items.push(open);
    }
  }
  return items;
}
