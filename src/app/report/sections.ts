// The shapes of Forge's Markdown. Each is bounded, so that together they fit GitHub's limit.
import { clip } from "../../text/truncate.js";
import { bullets, lines, paragraphs } from "../../text/words.js";
import { inertBlock, inertLine } from "./inert.js";

const LIST_ROOM = 6000;

/** Escaping makes text longer, so it is the rendered length that must fit. */
export function fitted(room: number, render: (most: number) => string): string {
  for (let most = room; ; most = Math.floor(most * 0.8)) {
    const text = render(most);
    if (text.length <= room || most === 0) return text;
  }
}

export function line(text: string, room = 300): string {
  return fitted(room, (most) => inertLine(clip(text, most)));
}

export function block(text: string, room: number): string {
  return fitted(room, (most) => inertBlock(clip(text, most)));
}

export function quote(text: string, room = 4000): string {
  return fitted(room, (most) => inertBlock(clip(text, most)).replace(/^/gm, "> "));
}

export function folded(summary: string, content: string): string {
  return `<details><summary>${summary}</summary>\n\n${content}\n\n</details>`;
}

export function section(title: string, ...parts: (string | false | undefined)[]): string {
  const content = paragraphs(...parts);
  return content && `### ${title}\n\n${content}`;
}

/** As many rows as fit, and a note of how many did not. */
function bounded(rows: readonly string[], render: (rows: string[]) => string): string {
  let room = LIST_ROOM;
  const shown = rows.filter((row) => {
    room -= row.length + "> - \n".length;
    return room >= 0;
  });

  const more = shown.length < rows.length && `And ${rows.length - shown.length} more.`;
  return paragraphs(shown.length > 0 && render(shown), more);
}

export function list(items: readonly string[]): string {
  return bounded(items, bullets);
}

export function table(header: readonly string[], rows: readonly string[][]): string {
  const row = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;
  return bounded(rows.map(row), (shown) =>
    lines(row(header), row(header.map(() => "---")), ...shown),
  );
}
