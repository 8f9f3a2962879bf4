import { type Branch, type Leaf, readTree, type Tree } from "../syntax/tree.js";
import { ecosystemOfFormat, grammarOf } from "./formats.js";

/** Comments that a compiler or an interpreter obeys. */
const OBEYED = /^(?:#!|\/\/go:|\/\/ ?\+build |\/\/export |\/[/*]+ ?@jsx|#.*coding[:=])/;

/** For languages without a grammar: the files, and a line of theirs that holds no code. */
const IDLE_LINES: readonly [RegExp, RegExp][] = [
  [/\.(?:exs?|sh|pl)$/, /^(?:#(?![!{])|$)/],
  [/\.(?:kt|scala|groovy|php|cs|swift|c|cc|cpp|h|hpp|dart|zig)$/, /^(?:\/\/|$)/],
];

/**
 * Whether two versions of a source file differ in nothing but comments and layout, which includes
 * the choice of quotes, trailing commas and optional semicolons. False where that cannot be told.
 */
export async function isSameCode(path: string, before: string, after: string): Promise<boolean> {
  if (before === after) return true;

  const [old, current] = [await codeOf(path, before), await codeOf(path, after)];
  return old !== undefined && old === current;
}

async function codeOf(path: string, saved: string): Promise<string | undefined> {
  const text = saved.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const grammar = grammarOf(path);
  if (!grammar) return linesOfCode(path, text);

  const tree = await readTree(grammar, text);
  if (!tree) return undefined;

  const { obeyedComments, quotesDiffer = false } = ecosystemOfFormat(grammar.name)?.syntax ?? {};
  const obeyed = tree.comments
    .map(({ text }) => text)
    .filter((text) => OBEYED.test(text) || obeyedComments?.test(text));
  return JSON.stringify([obeyed, shapeOf(tree, quotesDiffer)]);
}

function linesOfCode(path: string, text: string): string | undefined {
  const idle = IDLE_LINES.find(([files]) => files.test(path))?.[1];
  const lines = text.split("\n").map((line) => line.trim());

  return idle && lines.filter((line) => !idle.test(line)).join("\n");
}

/** Each node with its depth, so that a statement which leaves its indented block is a change. */
function shapeOf({ branches, leaves }: Tree, quotesDiffer: boolean): string[] {
  const depths = new Map<Branch | undefined, number>();

  return branches.flatMap((branch) => {
    const { type, parent, children } = branch;
    const depth = depths.get(parent) ?? 0;
    const isGrouping = type === "parenthesized_expression";
    depths.set(branch, isGrouping ? depth : depth + 1);

    const leaf = children.length === 0 ? leaves[branch.first] : undefined;
    if (isGrouping || !parent || isOptional(branch)) return [];
    return `${depth} ${type} ${leaf ? spelling(leaf, type, quotesDiffer) : ""}`;
  });
}

function isOptional(branch: Branch): boolean {
  const { type, parent } = branch;
  if (!parent || /^(?:subscript|token_tree|ERROR)$/.test(parent.type)) return false;

  if (type === "(" || type === ")") return parent.type === "parenthesized_expression";
  if (type === ";") return parent.children.length > 1 && parent.children.at(-1) === branch;
  return type === "," && parent.children.at(-2) === branch && !parent.children.at(-1)?.isNamed;
}

function spelling({ kind, text }: Leaf, type: string, quotesDiffer: boolean): string {
  if (type === "jsx_text") return text.replace(/\s+/g, " ");
  if (quotesDiffer && /[\\#]/.test(text)) return text;
  return kind === "string" ? text.replace(/^(\w*)'([^'"]*)'$/, '$1"$2"') : text;
}
