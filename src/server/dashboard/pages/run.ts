import { html } from "hono/html";
import type { OperatorAction } from "../../../app/deliveries/operator.js";
import { shortfall } from "../../../app/report/wording.js";
import { FLOWS } from "../../../domain/flow.js";
import type { PullStory } from "../views/pull-story.js";
import type { RunView } from "../views/run-view.js";
import { stateBadge } from "../views/run-words.js";
import type { TimeSpent } from "../views/time-spent.js";
import { layout } from "./layout.js";
import { spendingCard, verdictCard } from "./overview.js";
import { address, badge, type Html, outsideLink, tabs, textBlock, when } from "./pieces.js";

export type RunTab = "summary" | "timeline" | "diff";

export interface RunFrame {
  run: RunView;
  story: PullStory;
  time: TimeSpent;
  tab: RunTab;
  action?: OperatorAction;
  /** What the operator has just ordered. */
  ordered?: OperatorAction;
}

const TABS: [RunTab, string][] = [
  ["summary", "Summary"],
  ["timeline", "Timeline"],
  ["diff", "Diff"],
];

export function runPage(frame: RunFrame, content: Html): Html {
  const { run, story, time, tab, action, ordered } = frame;
  const { isAside } = FLOWS[run.kind];
  // Its result is its verdict, which the card gives with all that qualifies it.
  const isJudged =
    run.kind === "verify" && !!run.evidence && run.state === "finished" && run.result !== "stopped";
  const pending = ordered !== undefined && ordered === action;
  const views = TABS.filter(([name]) => name !== "diff" || !isAside).map(([name, label]) => ({
    label,
    href: name === "summary" ? `/runs/${run.id}` : `/runs/${run.id}/${name}`,
    current: name === tab,
  }));

  return layout(
    { title: run.title, section: "Runs", live: run.state !== "finished" || pending },
    html`<div class="heading">
        <p class="meta">
          <a href="${address("/", { repository: run.repository })}">${run.repository}</a> / ${run.id}
        </p>
        <h1>${run.title}</h1>
        <div class="actions">${pullButton(story)}${!pending && actionForm(frame)}</div>
      </div>
      <p class="meta byline">
        ${!isJudged && badge(stateBadge(run))}
        <span>${FLOWS[run.kind].title} ${run.kind !== "issue" && "on"} ${outsideLink(run.url, `#${run.subject}`)}</span>
        <span>for ${run.requester}, ${when(run.createdAt)}</span>
        ${!isAside && html`<code>${run.branch}</code>`}
      </p>
      <div class="notes" aria-live="polite">${orderNote(frame)}${stateNote(run)}${patchNote(run)}${verdictCard(run, story)}</div>
      ${spendingCard(run, time)}
      <div class="toolbar">${tabs("Views", views)}</div>
      <div id="view" class="view">${content}</div>
      <p class="meta">
        <a href="/runs/${run.id}/trace.jsonl" download="${run.id}.jsonl">Download the trace</a>
        as JSON Lines. Clock times are in UTC.
      </p>`,
  );
}

function pullButton({ pull }: PullStory): Html | undefined {
  return pull?.url
    ? html`<span class="as-button">${outsideLink(pull.url, "Pull request")}</span>`
    : undefined;
}

function actionForm({ run, action }: RunFrame): Html | undefined {
  if (!action) return undefined;

  return html`<form id="${action}" method="post" action="/runs/${run.id}/${action}">
    ${action === "stop" ? html`<button class="danger">Stop</button>` : html`<button class="primary">Retry</button>`}
  </form>`;
}

function orderNote({ run, action, ordered }: RunFrame): Html | undefined {
  if (ordered === "stop" && action === "stop") return html`<p class="note">The stop is queued.</p>`;
  if (ordered !== "retry" || run.state !== "finished") return undefined;

  return action === "retry"
    ? html`<p class="note">The retry is queued. If Forge cannot make it, it says why on
        ${outsideLink(run.url, `#${run.subject}`)}.</p>`
    : html`<p class="note">Forge has tried again.
        <a href="${address("/", { repository: run.repository })}">See the newest runs.</a></p>`;
}

function stateNote(run: RunView): Html | undefined {
  const { waiting, outcome, stopReason, result } = run;
  const there = outsideLink(run.url, `#${run.subject}`);

  if (waiting && !stopReason) {
    const command = waiting.stage === "question" ? "/forge answer" : "/forge approve";
    return html`<div class="note warn">
      <p><b>Waiting for a maintainer</b> to comment <code>${command}</code> on ${there}.</p>
      ${waiting.summary && html`<p class="prose">${waiting.summary}</p>`}
    </div>`;
  }

  const failed = result === "failed" || result === "unpublished";
  const why = (outcome && shortfall(outcome)) ?? stopReason;
  const log = outcome?.ending.kind === "failed" ? outcome.ending.log : undefined;
  if (!why && !failed) return undefined;

  return html`<div class="note ${failed ? "bad" : "warn"}">
    <p class="prose">${why ?? html`Forge could not finish. See its comment on ${there}, or the server's log.`}</p>
    ${log && textBlock(`$ ${log.command}\n${log.output}`)}
  </div>`;
}

function patchNote({ id, hasPatch, result }: RunView): Html | undefined {
  if (!hasPatch || result === "published") return undefined;

  return html`<p class="note">The work was kept.
    <a href="/runs/${id}/patch" download="${id}.patch">Download the patch</a>
    for <code>git apply</code>.</p>`;
}
