import { html } from "hono/html";
import { clip } from "../../core/truncate.js";
import { dollars, span } from "../run-words.js";
import type { Entry } from "../timeline.js";
import { badge, emptyState, type Html, textBlock } from "./pieces.js";

export interface TimelinePage {
  entries: Entry[];
  page: number;
  pages: number;
}

const GIST_LENGTH = 200;

export function timeline({ entries, page, pages }: TimelinePage): Html {
  if (entries.length === 0 && page === 1) {
    return emptyState("Nothing has happened", "Model turns and tool calls are listed here.");
  }

  const paging = pages > 1 && pager(page, pages);
  return html`${paging}<ol class="card rows timeline" id="page-${page}">${entries.map(row)}</ol>${paging}`;
}

function row(entry: Entry): Html {
  const { seq, at, agent, kind, title, gist = "", flag, durationMs, usd } = entry;
  const details = (entry.details ?? []).filter(({ text }) => text.trim());

  const line = html`<time class="meta" datetime="${at}" title="${at}">${at.slice(11, 19)}</time>
    <span class="what">
      ${agent !== "main" && html`<span class="badge plain">${agent}</span>`}
      <b>${clip(title, GIST_LENGTH)}</b> ${flag && badge(flag)}
      <span class="gist">${clip(gist, GIST_LENGTH)}</span>
    </span>
    <span class="meta cost">${usd !== undefined && dollars(usd)}</span>
    <span class="meta took">${durationMs !== undefined && span(durationMs)}</span>`;

  const blocks = details.map(({ label, text }) => html`<h3>${label}</h3>${textBlock(text)}`);
  return html`<li id="event-${seq}" class="${kind}">${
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
