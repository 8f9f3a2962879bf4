// Code as the guard compares it: without punctuation, quotes of one kind, or a library's spelling.
import { type Leaf, leavesIn, type Span, type Tree } from "../../syntax/tree.js";
import { VOCABULARIES } from "./knowledge.js";

export interface Term extends Pick<Leaf, "kind" | "text"> {
  /** It follows a dot. */
  isMember?: boolean;
}

const PUNCTUATION = /^(?:[()[\]{},;.]|\?\.|const|let|var|await|async|function|=>)$/;
const SPELLINGS = new Map(VOCABULARIES.flatMap(({ spellings }) => Object.entries(spellings)));

export function termsOf(tree: Tree, span: Span): Term[] {
  const leaves = leavesIn(tree, span);
  const terms: Term[] = [];

  for (const [index, leaf] of leaves.entries()) {
    const term = { ...termOf(leaf), isMember: leaves[index - 1]?.text === "." };
    const isAdded = leaves[index - 1]?.text === "+";
    const continues =
      leaf.kind === "string" && leaves[index - (isAdded ? 2 : 1)]?.kind === "string";

    if (continues) {
      // It does not matter where a long string is broken into lines.
      const [start] = terms.splice(isAdded ? -2 : -1);
      terms.push({ kind: "string", text: `${start?.text.slice(0, -1)}${term.text.slice(1)}` });
    } else if (!PUNCTUATION.test(leaf.text) && !isSuffix(leaf, leaves[index - 1])) terms.push(term);
  }
  return terms;
}

/** The `!` of Rust's `vec![]` and of TypeScript's `value!`, which negates nothing. */
function isSuffix({ text, start }: Leaf, previous: Leaf | undefined): boolean {
  const follows = previous?.kind === "word" && previous.end === start;
  return text === "!" && follows && !/^(?:if|return)$/.test(previous.text);
}

export function termOf({ kind, text }: Leaf): Term {
  return { kind, text: kind === "string" ? inDoubleQuotes(text) : (SPELLINGS.get(text) ?? text) };
}

function inDoubleQuotes(text: string): string {
  const content = text.replace(/^\w*#*(?:"""|'''|["'`])|(?:"""|'''|["'`])#{0,2}$/g, "");
  return `"${content.replace(/\\(["'])/g, "$1").replace(/\r?\n[ \t]*/g, "\n")}"`;
}

export function isLiteral({ kind }: Term): boolean {
  return kind === "string" || kind === "number";
}
