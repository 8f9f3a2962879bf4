import { html } from "hono/html";
import { type DiffFile, readDiff } from "../../../text/diff-files.js";
import { count, listSome } from "../../../text/words.js";
import type { RunView } from "../views/run-view.js";
import { badge, emptyState, type Html, outsideLink } from "./pieces.js";

const LINE_CLASSES: Record<string, string> = {
  "+": "added",
  "-": "removed",
  "@": "hunk",
  "\\": "hunk",
};

/** Of several files, a longer one starts folded, so that the next can be seen. */
const OPEN_LINES = 400;

export function diff(run: RunView, pullUrl: string | undefined): Html {
  const files = filesOf(run);
  if (files.length === 0) {
    return run.commits.length > 0
      ? emptyState("No edits", "Its commits change no file by themselves, as in a clean merge.")
      : emptyState("Nothing is committed", "A run's changes are shown here once it commits.");
  }

  return html`${cutNote(run, files, pullUrl)}${files.map((it) => file(it, files.length === 1))}`;
}

/** The files that fell into a stored diff's gap are known from the run's commits. */
function filesOf({ diff: text = "", outcome, commits }: RunView): DiffFile[] {
  const { files, hasGap } = readDiff(text);
  if (!hasGap) return files;

  const changes = outcome?.work?.changes;
  const known = changes?.map(({ path }) => path) ?? commits.flatMap(({ paths }) => paths);

  return [...new Set([...files.map(({ path }) => path), ...known])].sort().map((path) => {
    const change = changes?.find((it) => it.path === path);
    const size = change && { added: change.linesAdded, removed: change.linesRemoved };
    return { path, lines: [], isCut: true, size, ...files.find((it) => it.path === path) };
  });
}

function cutNote(run: RunView, files: DiffFile[], pullUrl: string | undefined): Html | undefined {
  const cut = files.filter(({ isCut }) => isCut).map(({ path }) => path);
  if (cut.length === 0) return undefined;

  const whole = run.waiting
    ? "An approval also covers what is not shown."
    : run.pushed && pullUrl && outsideLink(`${pullUrl}/files`, "The pull request has all of it.");

  return html`<p class="note warn"><b>This diff is cut</b> in ${cut.length} of
    ${count(files.length, "file")}: ${listSome(cut, 5)}. ${whole}</p>`;
}

function file({ path, lines, size, isCut }: DiffFile, isAlone: boolean): Html {
  const rows = lines.map(
    (line) => html`<span class="${LINE_CLASSES[line.charAt(0)]}">${line}\n</span>`,
  );
  const isOpen = lines.length > 0 && (isAlone || lines.length <= OPEN_LINES);

  return html`<details class="card file" ${isOpen && "open"}>
    <summary class="line">
      <span><code>${path}</code></span>
      ${isCut && badge({ label: lines.length > 0 ? "cut" : "not shown", tone: "warn" })}
      ${size && html`<b class="good">+${size.added}</b><b class="bad">−${size.removed}</b>`}
    </summary>
    <pre>${rows}</pre>
  </details>`;
}
