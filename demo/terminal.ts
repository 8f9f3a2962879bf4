import { styleText } from "node:util";
import type { Nodes, Table } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { stripAnsi } from "../src/text/truncate.js";

type Style = Parameters<typeof styleText>[0];

const WIDTH = Math.min(process.stdout.columns || 100, 100) - 2;
const DIFF_STYLES: Record<string, Style> = { "+": "green", "-": "red", "@": "cyan" };

function styled(style: Style | undefined, text: string): string {
  return style && process.stdout.isTTY && !process.env.NO_COLOR ? styleText(style, text) : text;
}

function wrap(text: string, width = WIDTH): string {
  return text.replace(new RegExp(`(?=.{${width + 1}})(.{1,${width}}) `, "g"), "$1\n");
}

export function heading(text: string): void {
  console.log(`\n${styled("bold", `${text}\n${"=".repeat(text.length)}`)}`);
}

export function say(text: string): void {
  console.log(`\n${wrap(stripAnsi(text))}`);
}

/** Something as it stands on the stand-in. A model's text must not drive the terminal. */
export function panel(title: string, body: string, styles: Record<string, Style> = {}): void {
  const rows = stripAnsi(body)
    .split("\n")
    .map((row) => `│ ${styled(styles[row.charAt(0)], row)}`.trimEnd());

  console.log(["", `┌ ${styled("bold", stripAnsi(title))}`, "│", ...rows, "└"].join("\n"));
}

export function diffPanel(title: string, diff: string): void {
  panel(title, diff.replace(/^(diff --git|index|--- a\/).*\n/gm, ""), DIFF_STYLES);
}

/** GitHub's Markdown as plain text. What GitHub folds away is only named. */
export function markdown(source: string): string {
  return plain(fromMarkdown(source, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }));
}

function plain(node: Nodes): string {
  const parts = (): string[] => ("children" in node ? node.children.map(plain) : []);

  switch (node.type) {
    case "root":
      return unfolded(node.children).map(plain).filter(Boolean).join("\n\n");
    case "blockquote":
      return parts().filter(Boolean).join("\n\n");
    case "heading":
      return parts().join("").toUpperCase();
    case "paragraph":
      return wrap(parts().join(""), WIDTH - 2);
    case "list":
      return parts().join("\n");
    case "listItem":
      return `- ${parts().join("\n").replaceAll("\n", "\n  ")}`;
    case "table":
      return table(node);
    case "inlineCode":
      return `\`${node.value}\``;
    case "html": {
      const text = node.value.replace(/<[^<>]*>/g, "").trim();
      return node.value.startsWith("<details>") ? `▸ ${text} (folded)` : text;
    }
    case "break":
      return "\n";
    default:
      return "value" in node ? node.value : parts().join("");
  }
}

/** Without the contents of each `<details>`. */
function unfolded(nodes: readonly Nodes[]): Nodes[] {
  let depth = 0;

  return nodes.filter((node) => {
    const shown = depth === 0;
    if (node.type === "html" && node.value.startsWith("<details>")) depth++;
    if (node.type === "html" && node.value.startsWith("</details>")) depth--;
    return shown;
  });
}

/** A table is wider than a terminal, so each row becomes a title and its other cells by name. */
function table({ children }: Table): string {
  const [header = [], ...rows] = children.map((row) => row.children.map(plain));
  const width = Math.max(...header.slice(2).map((name) => name.length));

  return rows
    .flatMap(([id, title, ...cells]) => [
      `${id}  ${title}`,
      ...cells.map((cell, column) => `    ${header[column + 2]?.padEnd(width)}  ${cell}`),
    ])
    .join("\n");
}
