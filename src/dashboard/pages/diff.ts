import { html } from "hono/html";
import { emptyState, type Html } from "./pieces.js";

const LINE_CLASSES: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };
const FILE_START = "diff --git ";

/** Hidden, since the heading says the same. A new file's or a changed mode's line stays. */
const PLUMBING = /^(?:index |--- |\+\+\+ )/;

export function diff(text: string | undefined): Html {
  if (!text?.trim()) {
    return emptyState("Nothing is committed", "A run's changes are shown here once it commits.");
  }
  return html`${text.split(/^(?=diff --git )/m).map(file)}`;
}

function file(text: string): Html {
  const [first = "", ...rest] = text.replace(/\n$/, "").split("\n");
  if (!first.startsWith(FILE_START)) return html`<p class="note warn">${text}</p>`;

  const firstHunk = rest.findIndex((line) => line.startsWith("@@"));
  const lines = rest.filter(
    (line, at) => (firstHunk >= 0 && at > firstHunk) || !PLUMBING.test(line),
  );
  const having = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;

  return html`<details class="card file" open>
    <summary class="line">
      <span><code>${pathOf(first)}</code></span>
      <b class="good">+${having("+")}</b><b class="bad">−${having("-")}</b>
    </summary>
    <pre>${lines.map((line) => html`<span class="${LINE_CLASSES[line.charAt(0)]}">${line}\n</span>`)}</pre>
  </details>`;
}

/** With renames off, the line names one path twice, so its second half is the path. */
function pathOf(header: string): string {
  const both = header.slice(FILE_START.length);
  return both.slice((both.length + 1) / 2).replace(/^("?)b\//, "$1");
}
