import { type Markdown, nodesIn, parseMarkdown, sourceOf, spanOf } from "./markdown.js";

/** Lines, cells and marks outside code blocks. They cost about as much as 64 kB of plain words. */
const MOST_PIECES = 600;
const LINES_OF_CODE_PER_PIECE = 8;

const LEFT_OUT = "(The rest is left out: it has too many lines, cells or links to read.)";

/** Parses as much of anyone's text as a small, fixed amount of work allows. */
export function parseBriefly(text: string): Markdown {
  const whole = text.replace(/^\uFEFF+/, "").replace(/\r\n?/g, "\n");
  const end = endOfAllowance(whole);
  if (end === undefined) return parseMarkdown(whole);

  const markdown = parseMarkdown(`${whole.slice(0, end)}\n\n${LEFT_OUT}`);
  const start = firstOpenMark(markdown, end);
  return start === undefined ? markdown : { ...markdown, hidden: { start, end } };
}

/**
 * For a text that is too long to parse: its rest from the first line that `begins` a paragraph, where
 * nothing above can have made that line code or hidden it. Otherwise empty.
 */
export function restFrom(text: string, begins: RegExp): string {
  if (endOfAllowance(text) === undefined) return "";

  const rows = text.split(/\r\n?|\n/);
  let fence: string | undefined;

  for (const [at, row] of rows.entries()) {
    const [, marks, info] = /^ {0,3}(`{3,}|~{3,})(.*)/.exec(row) ?? [];

    if (fence) fence = marks?.startsWith(fence) && !info?.trim() ? undefined : fence;
    else if (marks) fence = marks;
    else if (/<[!?]|<(?:pre|script|style|textarea)\b/i.test(row)) return "";
    else if (begins.test(row) && !rows[at - 1]?.trim()) return rows.slice(at).join("\n");
  }
  return "";
}

function endOfAllowance(text: string): number | undefined {
  let pieces = 0;
  let fenced = false;

  for (const { 0: mark, index } of text.matchAll(/^ {0,3}(?:```|~~~)|[\n|[<`&\\]/gm)) {
    if (mark.length > 1) fenced = !fenced;

    if (!fenced) pieces += 1;
    else if (mark === "\n") pieces += 1 / LINES_OF_CODE_PER_PIECE;

    if (pieces > MOST_PIECES) {
      const lineEnd = text.lastIndexOf("\n", index);
      return lineEnd === -1 ? index : lineEnd;
    }
  }
  return undefined;
}

/** The cut may have parted a comment or a link from its end, and so laid open what it hides. */
function firstOpenMark({ source, tree }: Markdown, cut: number): number | undefined {
  const block = nodesIn(tree).findLast(
    (node) => (node.type === "paragraph" || node.type === "tableRow") && spanOf(node).start < cut,
  );
  if (!block || source.slice(spanOf(block).end, cut).trim() !== "") return undefined;

  const open = nodesIn(block).find((it) => it.type === "text" && /[<[]/.test(sourceOf(it, source)));
  return open && spanOf(open).start + sourceOf(open, source).search(/[<[]/);
}
