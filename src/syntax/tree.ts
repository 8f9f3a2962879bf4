// A parsed file as plain data, which outlives the parser's own tree.
import type { Node, Query, TreeCursor } from "web-tree-sitter";
import type { Grammar } from "./grammar.js";
import { createParse } from "./parser.js";

export const MAX_SOURCE_LENGTH = 1_000_000;
const LIMIT_MS = 5000;
/** Deeper than real code goes. A query's cost grows with the depth. */
const DEEPEST = 1000;

const COMMENT = /comment$/;
const STRING =
  /^(?:\w*string(?:_literal)?|(?:char|character|rune)_literal|regex|jsx_text|heredoc_body)$/;
const WORD = /^[\p{L}_$]/u;

/** A word, a sign or a whole literal. */
export interface Leaf {
  kind: "word" | "number" | "string" | "sign";
  text: string;
  line: number;
  start: number;
  end: number;
}

/** Indexes of leaves, both included. */
export interface Span {
  first: number;
  last: number;
}

/** Any node but a comment. A string has no children. */
export interface Branch extends Span {
  type: string;
  isNamed: boolean;
  parent?: Branch;
  children: Branch[];
}

/** The nodes that one pattern of a query captured, by the captures' names. */
export type Match = Partial<Record<string, Branch[]>>;

export interface Tree {
  text: string;
  /** Each parent comes before its children. */
  branches: Branch[];
  leaves: Leaf[];
  comments: { text: string; line: number }[];
  /** The leaves that the grammar has no place for, or after which it misses something. */
  faults: number[];
  matches: Match[];
}

/** Undefined for a text that is too long, too deeply nested or too slow to parse. */
export async function readTree(
  grammar: Grammar,
  text: string,
  query?: string,
): Promise<Tree | undefined> {
  if (text.length > MAX_SOURCE_LENGTH) return undefined;

  return createParse(LIMIT_MS)(grammar, text, (root, compile) => {
    const tree: Tree = { text, branches: [], leaves: [], comments: [], faults: [], matches: [] };
    const byId = new Map<number, Branch>();
    const cursor = root.walk();
    const isCopied = copy(cursor, { tree, byId }, undefined, 0);
    cursor.delete();
    if (!isCopied) return undefined;

    const matches = query ? matchesOf(compile(query), root, byId) : [];
    return matches && { ...tree, matches };
  });
}

interface Copy {
  tree: Tree;
  byId: Map<number, Branch>;
}

/** False when the node is nested too deeply. */
function copy(cursor: TreeCursor, into: Copy, parent: Branch | undefined, depth: number): boolean {
  const { leaves, comments, faults, branches, text } = into.tree;
  const { nodeType: type, nodeIsNamed: isNamed } = cursor;
  if (depth > DEEPEST) return false;

  if (isNamed && COMMENT.test(type)) {
    const written = text.slice(cursor.startIndex, cursor.endIndex).trimEnd();
    comments.push({ text: written, line: cursor.startPosition.row + 1 });
    return true;
  }

  const branch: Branch = { type, isNamed, parent, children: [], first: leaves.length, last: 0 };
  const isString = isNamed && STRING.test(type) && type !== "concatenated_string";
  into.byId.set(cursor.nodeId, branch);

  if (!isString && cursor.gotoFirstChild()) {
    branches.push(branch);
    do {
      if (!copy(cursor, into, branch, depth + 1)) return false;
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
  } else {
    const leaf = leafAt(cursor, text, isString);
    if (cursor.nodeIsMissing && !headsBlock(cursor, text))
      faults.push(Math.max(0, leaves.length - 1));
    if (!leaf || type === "line_continuation") return true;

    if (type === "ERROR" || parent?.type === "ERROR") faults.push(leaves.length);
    branches.push(branch);
    leaves.push(leaf);
  }

  branch.last = leaves.length - 1;
  if (parent?.type === "ERROR" && branch.children.length > 0) faults.push(branch.first);
  parent?.children.push(branch);
  return true;
}

/** A macro such as `SECTION("title") {…}` is read as a call that lacks its semicolon, and a block. */
function headsBlock({ nodeType, startIndex }: TreeCursor, source: string): boolean {
  return nodeType === ";" && /^\)\s*\{/.test(source.slice(startIndex - 1, startIndex + 200));
}

function leafAt(cursor: TreeCursor, source: string, isString: boolean): Leaf | undefined {
  const { startIndex: start, endIndex: end } = cursor;
  const text = source.slice(start, end).trim();
  if (text === "") return undefined;

  const kind = isString ? "string" : /^\.?\d/.test(text) ? "number" : kindOfName(text);
  return { kind, text, line: cursor.startPosition.row + 1, start, end };
}

function kindOfName(text: string): Leaf["kind"] {
  return WORD.test(text) ? "word" : "sign";
}

function matchesOf(query: Query, root: Node, byId: Copy["byId"]): Match[] | undefined {
  const deadline = performance.now() + LIMIT_MS;
  const found = query.matches(root, { progressCallback: () => performance.now() > deadline });
  if (performance.now() > deadline) return undefined;

  return found.flatMap(({ captures }) => {
    const match: Match = {};

    for (const { name, node } of captures) {
      const branch = byId.get(node.id);
      // It stands inside a string.
      if (!branch) return [];
      match[name] = [...(match[name] ?? []), branch];
    }
    return [match];
  });
}

export function lineAt({ leaves }: Tree, index: number): number {
  return leaves[index]?.line ?? 1;
}

export function leavesIn({ leaves }: Tree, { first, last }: Span, most = 20_000): Leaf[] {
  return leaves.slice(first, Math.min(last + 1, first + most));
}

export function written({ text, leaves }: Tree, { first, last }: Span): string {
  return text.slice(leaves[first]?.start, leaves[last]?.end);
}

/** The first leaves of a span, for a pattern to match: no spaces, bare keys, and empty strings. */
export function joined(tree: Tree, span: Span): string {
  const isKey = (offset: number): boolean => tree.leaves[span.first + offset + 1]?.text === ":";

  return leavesIn(tree, span, 400)
    .map(({ kind, text }, offset) =>
      kind !== "string" ? text : isKey(offset) ? text.slice(1, -1) : '""',
    )
    .join("");
}

/** Those of `sorted` that start inside the span, or the first few of them. */
export function within<T extends Span>(sorted: readonly T[], span: Span, most = Infinity): T[] {
  function firstFrom(index: number): number {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((sorted[middle]?.first ?? 0) < index) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  const start = firstFrom(span.first);
  return sorted.slice(start, Math.min(start + most, firstFrom(span.last + 1)));
}
