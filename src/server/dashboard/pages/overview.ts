// The head of a run's page: is it safe to merge, what did it cost, and where did the time go.
import { html } from "hono/html";
import { FLOWS } from "../../../domain/flow.js";
import type { PullStory } from "../views/pull-story.js";
import type { RunView } from "../views/run-view.js";
import { costOf, spansThatAddUp } from "../views/run-words.js";
import { ACTIVITIES, type Activity, type TimeSpent } from "../views/time-spent.js";
import { verdictOn } from "../views/verdict.js";
import { figures, type Html, outsideLink, priceAdvice, when } from "./pieces.js";

const PARTS: Record<Activity, { label: string; about: string }> = {
  setup: { label: "Set-up", about: "Installing, building and making the checkout" },
  model: { label: "Model", about: "Waiting for the model's replies" },
  tools: { label: "Tools", about: "The model's commands, reads and edits" },
  verification: {
    label: "Verification",
    about: "Forge's own checks, proofs and independent tests",
  },
  other: { label: "Other", about: "Saving, pushing and reporting" },
  queued: { label: "Queue and fetch", about: "Waiting for a worker, and fetching the repository" },
  waiting: { label: "Waiting for a person", about: "Until a worker took up the answer" },
  paused: { label: "Interrupted", about: "After a restart, an outage or a failure" },
};

export function verdictCard(run: RunView, story: PullStory): Html | undefined {
  const verdict = verdictOn(run, story);
  const news = [pullEnd(story), replacement(story)].filter(Boolean);
  if (!verdict) return news.length > 0 ? html`<div class="note plain">${news}</div>` : undefined;

  return html`<section class="card padded verdict ${verdict.tone}" aria-label="Verdict">
    ${news}
    <h2>${verdict.headline}</h2>
    <p class="meta">${verdict.explanations.join(" ")} ${run.state !== "finished" && "The run has not ended, so this may change."}</p>
  </section>`;
}

function pullEnd({ pull }: PullStory): Html | undefined {
  if (!pull?.end) return undefined;

  const { merged, closedAt } = pull.end;
  return html`<p><b>${merged ? "Merged." : "Closed."}</b>
    ${outsideLink(pull.url, `#${pull.number}`)} was ${merged ? "merged" : "closed unmerged"} ${when(closedAt)}.</p>`;
}

function replacement({ successor }: PullStory): Html | undefined {
  if (!successor) return undefined;

  return html`<p><b>Replaced.</b> This is out of date: see
    <a href="/runs/${successor.id}">the later run (${FLOWS[successor.kind].title})</a>.</p>`;
}

export function spendingCard(run: RunView, time: TimeSpent): Html {
  const { total, parts } = spansThatAddUp(ACTIVITIES.map((name) => time[name]));
  const keys = ACTIVITIES.map(
    (name, at) =>
      time[name] > 0 &&
      html`<li class="key ${name}" title="${PARTS[name].about}">${PARTS[name].label} <b>${parts[at]}</b></li>`,
  );

  return html`<section class="card spending" aria-label="Time and cost">
    ${figures([
      ["Time", total],
      ["Steps", run.steps.toLocaleString("en-US")],
      ["Tokens", run.tokens.toLocaleString("en-US")],
      ["Cost", costOf(run)],
    ])}
    <div class="padded">
      ${bar(time)}
      <ul class="meta keys">${keys}</ul>
      ${run.unpricedSteps > 0 && priceAdvice()}
    </div>
  </section>`;
}

/** SVG, since the content security policy allows no width in a style. */
function bar(time: TimeSpent): Html {
  const total = ACTIVITIES.reduce((sum, name) => sum + time[name], 0);
  const share = (ms: number): string => `${((100 * ms) / total).toFixed(2)}%`;
  let before = 0;

  const pieces = ACTIVITIES.filter((name) => time[name] > 0).map((name) => {
    const x = share(before);
    before += time[name];
    return html`<rect class="${name}" x="${x}" width="${share(time[name])}" height="100%"><title>${PARTS[name].label}</title></rect>`;
  });
  return html`<svg class="bar" role="img" aria-label="Where the time went. The list below has the figures.">${pieces}</svg>`;
}
