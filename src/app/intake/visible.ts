import type { Code, Link, LinkReference, Nodes, Table } from "mdast";
import { withoutInvisible, withoutTagsOrBidi } from "../../text/invisible.js";
import { parseBriefly } from "./brief-parse.js";
import { endsInsideComment, visibleHtml } from "./html.js";
import { type Markdown, nodesIn, parseMarkdown, type Span, sourceOf, spanOf } from "./markdown.js";

/** A part of the source, and what a reader sees of it. */
interface Edit extends Span {
  /** A function is called only if the edit is made. */
  text: string | (() => string);
}

/**
 * What a reader of the page sees, as Markdown. A maintainer approves an issue by what it shows,
 * so nothing else in it may reach the model.
 */
export function visibleText(markdown: string): string {
  return shownOf(parseMarkdown(markdown));
}

/** The same for someone without write access, who must not be able to keep the server busy. */
export function outsidersText(markdown: string): string {
  return shownOf(parseBriefly(markdown));
}

function shownOf(markdown: Markdown): string {
  const visible = visibleFrom(markdown, 0) ?? "";

  // The first line keeps its indentation, which may make it code.
  return visible.replace(/^\s*\n/, "").trimEnd();
}

/** The visible text from an offset on, or undefined if that place is itself hidden. */
export function visibleFrom(markdown: Markdown, offset: number): string | undefined {
  const { source } = markdown;
  let visible = "";
  let done = offset;

  for (const { start, end, text } of editsOf(markdown)) {
    if (start < offset && end > offset) return undefined;
    if (start < done) continue;

    visible +=
      withoutInvisible(source.slice(done, start)) + (typeof text === "string" ? text : text());
    done = end;
  }
  return visible + withoutInvisible(source.slice(done));
}

/** In the order of the text. An edit that starts inside an earlier one is void. */
function editsOf({ source, tree, hidden }: Markdown): Edit[] {
  const nodes = nodesIn(tree);
  const [imageAddress, linkAddress] = [addressBook(nodes), addressBook(nodes)];
  const footnotes = new Set(
    nodes.flatMap((node) => (node.type === "footnoteReference" ? [node.identifier] : [])),
  );

  const edit = (node: Nodes): Edit[] => {
    switch (node.type) {
      case "code":
        return [replace(node, withoutTagsOrBidi(withoutFenceRemark(node, source)))];
      case "inlineCode":
        return [replace(node, withoutTagsOrBidi(sourceOf(node, source)))];
      case "definition":
        return [replace(node, "")];
      case "footnoteDefinition":
        return footnotes.has(node.identifier) ? [] : [replace(node, "")];
      case "image":
        return [replace(node, `![](${plainAddress(node.url)})`)];
      case "imageReference":
        return [replace(node, () => `![](${imageAddress(node.identifier)})`)];
      case "link":
        return source[spanOf(node).start] === "["
          ? [linkEnd(node, () => plainAddress(node.url))]
          : [];
      case "linkReference":
        return [linkEnd(node, () => linkAddress(node.identifier))];
      case "table":
        return surplusCells(node);
      default:
        return [];
    }
  };
  const cut = hidden ? [{ ...hidden, text: "" }] : [];
  return [...cut, ...htmlEdits(nodes, source), ...nodes.flatMap(edit)].sort(
    (a, b) => a.start - b.start,
  );
}

function replace(node: Nodes, text: Edit["text"]): Edit {
  return { ...spanOf(node), text };
}

function htmlEdits(nodes: Nodes[], source: string): Edit[] {
  const edits: Edit[] = [];
  let open: number | undefined;

  for (const node of nodes.filter(({ type }) => type === "html")) {
    if (open !== undefined && !sourceOf(node, source).includes("-->")) continue;

    const { start, end } = spanOf(node);
    const html = source.slice(open ?? start, end);
    if (open === undefined && endsInsideComment(html)) {
      open = start;
      continue;
    }
    edits.push({ start: open ?? start, end, text: withoutInvisible(visibleHtml(html)) });
    open = undefined;
  }

  if (open === undefined) return edits;
  const text = withoutInvisible(visibleHtml(source.slice(open)));
  return [...edits, { start: open, end: source.length, text }];
}

/** Gives each definition's address once, so that many references cannot multiply a long one. */
function addressBook(nodes: Nodes[]): (identifier: string) => string {
  const definitions = nodes.filter((node) => node.type === "definition").reverse();
  const addresses = new Map(definitions.map(({ identifier, url }) => [identifier, url]));

  return (identifier) => {
    const url = addresses.get(identifier) ?? "";
    addresses.delete(identifier);
    return plainAddress(url);
  };
}

/** An address with spaces in it is a sentence. */
function plainAddress(url: string): string {
  return /[\s<>]/.test(url) ? "" : withoutInvisible(url);
}

/** Leaves a link its text and address. One with no text shows nothing at all. */
function linkEnd(link: Link | LinkReference, address: () => string): Edit {
  const last = link.children.at(-1);
  if (!last) return replace(link, "");

  return { start: spanOf(last).end, end: spanOf(link).end, text: () => `](${address()})` };
}

/** The page shows nothing of the words after a fence's language. */
function withoutFenceRemark(code: Code, source: string): string {
  const text = sourceOf(code, source);
  return code.meta ? text.replace(/^([`~]+[ \t]*\S*)[^\n]*/, "$1") : text;
}

/** Cells beyond the header's width are not shown. */
function surplusCells(table: Table): Edit[] {
  const width = table.children[0]?.children.length ?? 0;
  return table.children.flatMap((row) =>
    row.children.slice(width).map((cell) => replace(cell, "")),
  );
}
