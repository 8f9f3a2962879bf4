import { html } from "hono/html";
import { FLOWS } from "../../../domain/flow.js";
import type { RunFilter } from "../../../store/queries/runs.js";
import { count } from "../../../text/words.js";
import type { ListedRun } from "../views/run-list.js";
import { costOf } from "../views/run-words.js";
import { layout } from "./layout.js";
import {
  address,
  badge,
  emptyState,
  type Html,
  priceAdvice,
  repositoryPicker,
  tabs,
  when,
} from "./pieces.js";

export interface RunList {
  filter: Omit<RunFilter, "limit">;
  runs: ListedRun[];
  hasOlder: boolean;
  repositories: string[];
  live: { state: string; runs: number }[];
}

const STATES = [
  { label: "All", state: undefined },
  { label: "Running", state: "running" },
  { label: "Waiting", state: "waiting" },
  { label: "Queued", state: "queued" },
  { label: "Finished", state: "finished" },
  { label: "Failed", state: "failed" },
];

export function runsPage(list: RunList): Html {
  const { filter, runs, repositories: names } = list;
  const { repository: chosen, state } = filter;
  const picker = repositoryPicker({ path: "/", names, chosen, offersAll: true, kept: { state } });

  return layout(
    { title: "Runs", section: "Runs", live: filter.before === undefined },
    html`<h1>Runs</h1>
      ${names.length > 0 && html`<div class="toolbar">${stateTabs(list)}${picker}</div>`}
      ${runs.length > 0 ? html`<ol class="card rows">${runs.map(row)}</ol>` : nothing(list)}
      ${runs.some(({ unpricedSteps }) => unpricedSteps > 0) && priceAdvice()}
      ${pager(list)}`,
  );
}

function stateTabs({ filter, live }: RunList): Html {
  return tabs(
    "State",
    STATES.map(({ label, state }) => ({
      label,
      href: address("/", { repository: filter.repository, state }),
      current: state === filter.state,
      count: live.find((it) => it.state === state)?.runs,
    })),
  );
}

function row(run: ListedRun): Html {
  return html`<li class="run" id="run-${run.id}">
    ${badge(run.badge)}
    <div class="what">
      <a href="/runs/${run.id}">${run.title}</a>
      ${run.headline && html`<p class="meta headline">${run.headline}</p>`}
      <p class="meta">${run.repository} #${run.subject} · ${FLOWS[run.kind].title} · ${run.requester}</p>
    </div>
    <p class="meta spent">${run.steps > 0 && `${count(run.steps, "step")} · ${costOf(run)}`}</p>
    ${when(run.createdAt)}
  </li>`;
}

function nothing({ repositories }: RunList): Html {
  return repositories.length > 0
    ? emptyState("No runs match", html`<a href="/">Show all runs.</a>`)
    : emptyState(
        "No runs yet",
        html`Label an issue <code>forge</code> in a repository where the App is installed.
          Its run will appear here by itself.`,
      );
}

function pager({ filter, runs, hasOlder }: RunList): Html {
  const from = (before?: string): string => address("/", { ...filter, before });

  return html`<nav class="pager" aria-label="Pages">
    ${filter.before && html`<a class="button" href="${from()}">Newest</a>`}
    ${hasOlder && html`<a class="button" href="${from(runs.at(-1)?.id)}" rel="next">Older</a>`}
  </nav>`;
}
