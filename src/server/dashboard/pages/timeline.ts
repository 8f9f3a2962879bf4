import { html } from "hono/html";
import { clip } from "../../../text/truncate.js";
import { dollars, span } from "../views/run-words.js";
import type { Entry } from "../views/timeline.js";
import { badge, emptyState, type Html, textBlock } from "./pieces.js";

export interface TimelinePage {
  entries: Entry[];
  page: number;
  pages: number;
}

const GIST_LENGTH = 200;
const MOST_SLOW = 3;

export function timeline({ entries, page, pages }: TimelinePage): Html {
  if (entries.length === 0 && page === 1) {
    return emptyState("Nothing has happened", "Model turns and tool calls are listed here.");
  }

  const paging = pages > 1 && pager(page, pages);
  const slow = slowest(entries);
  const rows = entries.map((entry) => row(entry, slow.includes(entry)));

  return html`${paging}<ol class="card rows timeline" id="page-${page}">${rows}</ol>${paging}`;
}

/** The page's few longest steps, of those that take a second and a fifth of the longest. */
function slowest(entries: Entry[]): Entry[] {
  const took = (entry: Entry | undefined): number => entry?.durationMs ?? 0;
  const sorted = entries.toSorted((a, b) => took(b) - took(a));
  const least = Math.max(1000, took(sorted[0]) / 5);

  return sorted.slice(0, MOST_SLOW).filter((entry) => took(entry) >= least);
}

function row(entry: Entry, isSlow: boolean): Html {
  const { seq, at, agent, kind, title, gist = "", flag, durationMs, usd } = entry;
  const details = (entry.details ?? []).filter(({ text }) => text.trim());
  const took = durationMs !== undefined && span(durationMs);

  const line = html`<time class="meta" datetime="${at}" title="${at}">${at.slice(11, 19)}</time>
    <span class="what">
      ${agent !== "main" && html`<span class="badge plain">${agent}</span>`}
      <b>${clip(title, GIST_LENGTH)}</b> ${flag && badge(flag)}
      <span class="gist">${clip(gist, GIST_LENGTH)}</span>
    </span>
    <span class="meta cost">${usd !== undefined && dollars(usd)}</span>
    <span class="meta took">${isSlow ? html`<mark title="One of this page's slowest steps">${took}</mark>` : took}</span>`;

  const blocks = details.map(({ label, text }) => html`<h3>${label}</h3>${textBlock(text)}`);
  return html`<li id="event-${seq}" class="by-${kind} ${flag?.tone === "bad" && "failing"}">${
    blocks.length > 0
      ? html`<details><summary class="entry">${line}</summary><div class="inside">${blocks}</div></details>`
      : html`<div class="entry">${line}</div>`
  }</li>`;
}

function pager(page: number, pages: number): Html {
  const link = (label: string, to: number): Html =>
    to === page || to < 1 || to > pages
      ? html`<span class="button off">${label}</span>`
      : html`<a class="button" href="?page=${to}">${label}</a>`;

  return html`<nav class="pager" aria-label="Pages">
    ${link("First", 1)}${link("Earlier", page - 1)}
    <span class="meta">${page} of ${pages}</span>
    ${link("Later", page + 1)}${link("Last", pages)}
  </nav>`;
}
