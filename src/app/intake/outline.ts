import type { List, ListItem, RootContent } from "mdast";
import { endsInColon, isBoldLine, isCriteriaTitle, isTerse } from "./headings.js";
import { parseMarkdown, sourceOf } from "./markdown.js";

/** A heading, a list item or a line of prose. Its text is Markdown on one line. */
export interface Entry {
  kind: "heading" | "item" | "line";
  text: string;
  box?: "ticked" | "unticked";
}

/** Bullets and numbers that people type or paste, and that Markdown does not take for a list. */
const TYPED_MARKER =
  /^(?:[•◦▪‣●·・–]\s*|\d{1,3}[.)]\s+|\d{1,3}[、．）]\s*|[(（]\d{1,3}[)）]\s*|(?=\[[ xX]?\]\s))/;
const LIST_MARKER = /^(?:[-*+•]|\d{1,3}[.)])\s+/;
const BOX = /^\[([ xX]?)\](?:\s+|$)/;
const MAX_LEAD_IN = 200;

/** The text from top to bottom, without its code blocks, quotes and tables. */
export function outlineOf(markdown: string): Entry[] {
  const { source, tree } = parseMarkdown(markdown);
  return tree.children.flatMap((block) => entriesOf(block, source));
}

function entriesOf(block: RootContent, source: string): Entry[] {
  const lines = sourceOf(block, source).split("\n");

  switch (block.type) {
    case "heading": {
      // Only the line right above an underline is meant as the heading.
      const [title = "", ...above] = (lines.length > 1 ? lines.slice(0, -1) : lines).reverse();
      return [...above.reverse().flatMap(lineEntries), { kind: "heading", text: title.trim() }];
    }
    case "paragraph":
      return lines.flatMap(lineEntries);
    case "list":
      return listEntries(block, source, "");
    case "html":
      return lines
        .filter((line) => /<(h[1-6]|summary)>/i.test(line))
        .map((text) => ({ kind: "heading", text }));
    case "code":
      return indentedItems(lines);
    default:
      return [];
  }
}

/** Markdown takes a list that is indented by a tab for code. Its boxes are no task list. */
function indentedItems(lines: string[]): Entry[] {
  const rows = lines.map((line) => line.trim()).filter(Boolean);
  if (!rows.every((row) => LIST_MARKER.test(row))) return [];

  return rows.map((row) => ({ kind: "item", text: row.replace(LIST_MARKER, "").replace(BOX, "") }));
}

function lineEntries(line: string): Entry[] {
  const text = line.trim();
  if (isBoldLine(text) || isCriteriaTitle(text)) return [{ kind: "heading", text }];
  if (TYPED_MARKER.test(text)) return [item(text.replace(TYPED_MARKER, ""), "")];

  const [, title = "", rest = ""] = /^([^:：]+[:：][*_]{0,3})(.+)$/.exec(text) ?? [];
  if (isCriteriaTitle(title)) return [{ kind: "heading", text: title }, item(rest.trim(), "")];

  return [{ kind: "line", text }];
}

function listEntries(list: List, source: string, leadIn: string): Entry[] {
  return list.children.flatMap((child) => itemEntries(child, source, leadIn));
}

function itemEntries(node: ListItem, source: string, leadIn: string): Entry[] {
  const lines = node.children
    .filter((child) => child.type === "paragraph")
    .flatMap((paragraph) => sourceOf(paragraph, source).split("\n"));

  // With no blank line above it, Markdown reads a bold or plain heading as part of the item.
  const stray = lines.findIndex((line, index) => index > 0 && isStrayHeading(line));
  const own = lines.splice(0, stray === -1 ? lines.length : stray);

  const entry = item(own.map((line) => line.trim()).join(" "), leadIn);
  if (typeof node.checked === "boolean") entry.box = node.checked ? "ticked" : "unticked";

  // "Fails when:" is no criterion by itself, but begins each of the items under it.
  const lists = node.children.filter((child) => child.type === "list");
  const leads = lists.length > 0 && endsInColon(entry.text) && entry.text.length <= MAX_LEAD_IN;
  const nested = lists.flatMap((list) => listEntries(list, source, leads ? entry.text : ""));

  return [...(leads ? [] : [entry]), ...lines.flatMap(lineEntries), ...nested];
}

function isStrayHeading(line: string): boolean {
  const text = line.trimEnd();
  if (/^\s/.test(text)) return false;

  const isTitle = isTerse(text) && (endsInColon(text) || /^\p{Lu}/u.test(text));
  return isTitle || isBoldLine(text) || isCriteriaTitle(text);
}

function item(typed: string, leadIn: string): Entry {
  const mark = BOX.exec(typed)?.[1];
  const text = `${leadIn} ${typed.replace(BOX, "")}`.trim();

  if (mark === undefined) return { kind: "item", text };
  return { kind: "item", text, box: mark.trim() ? "ticked" : "unticked" };
}
