// A model's Markdown as HTML that does nothing: no link, no image, and no markup of its own.
import { html } from "hono/html";
import type { Nodes, Parents, TableRow } from "mdast";
import { parseMarkdown, sourceOf } from "../../../app/intake/markdown.js";
import { withoutTagsOrBidi } from "../../../text/invisible.js";
import { stripAnsi } from "../../../text/truncate.js";
import type { Html } from "./pieces.js";

export function markdown(text: string): Html {
  const { source, tree } = parseMarkdown(stripAnsi(text), { emphasis: true });

  const inside = ({ children }: Parents): (Html | string)[] => children.map(shown);
  const headRow = ({ children }: TableRow): Html =>
    html`<tr>${children.map((cell) => html`<th>${inside(cell)}</th>`)}</tr>`;

  function shown(node: Nodes): Html | string {
    switch (node.type) {
      case "text":
        return withoutTagsOrBidi(node.value);
      case "inlineCode":
        return html`<code>${withoutTagsOrBidi(node.value)}</code>`;
      case "code":
        return html`<pre>${withoutTagsOrBidi(node.value)}</pre>`;
      case "paragraph":
        return html`<p>${inside(node)}</p>`;
      // A real heading could pass for one of Forge's own.
      case "heading":
        return html`<p><b>${inside(node)}</b></p>`;
      case "strong":
        return html`<b>${inside(node)}</b>`;
      case "emphasis":
        return html`<em>${inside(node)}</em>`;
      case "delete":
        return html`<del>${inside(node)}</del>`;
      case "blockquote":
        return html`<blockquote>${inside(node)}</blockquote>`;
      case "list":
        return node.ordered
          ? html`<ol start="${node.start}">${inside(node)}</ol>`
          : html`<ul>${inside(node)}</ul>`;
      case "listItem": {
        const box = typeof node.checked === "boolean" && (node.checked ? "done" : "to-do");
        return html`<li class="${box}">${inside(node)}</li>`;
      }
      case "table":
        return html`<div class="wide"><table>${node.children.map((row, at) => (at === 0 ? headRow(row) : shown(row)))}</table></div>`;
      case "tableRow":
        return html`<tr>${inside(node)}</tr>`;
      case "tableCell":
        return html`<td>${inside(node)}</td>`;
      case "break":
        return html`<br>`;
      case "thematicBreak":
        return html`<hr>`;
      // Spelt out, so that the address shows.
      case "link":
        return sourceOf(node, source).startsWith("[")
          ? html`${inside(node)} (${withoutTagsOrBidi(node.url)})`
          : html`${inside(node)}`;
      // HTML, images and references stay as they were written.
      default:
        return html`<span>${withoutTagsOrBidi(sourceOf(node, source))}</span>`;
    }
  }

  return html`<div class="markdown">${inside(tree)}</div>`;
}
