// A run's plan, criteria and evidence. What Forge measured stands apart from what the model says.
import { html } from "hono/html";
import { type CheckResult, isVerified, type Proof, proofOf } from "../../core/evidence.js";
import type { Criterion } from "../../core/task.js";
import { firstLine, listSome, shortSha } from "../../core/words.js";
import { alterations, criterionResult, hunkTally, proofTally } from "../../report/proof-words.js";
import { concerns, resultWords, roleWords, verdictOf } from "../../report/wording.js";
import type { RunView } from "../run-view.js";
import { span, type Tone } from "../run-words.js";
import { badge, type Html, textBlock } from "./pieces.js";

const PROOF_TONES: Record<Proof["verdict"], Tone> = {
  proven: "good",
  new_code: "good",
  passes_either_way: "warn",
  failing: "bad",
  inconclusive: "warn",
  not_checked: "plain",
};

const CHECK_BADGES = {
  passed: { label: "passed", tone: "good" },
  failed: { label: "failed", tone: "bad" },
  already_failing: { label: "already failing", tone: "warn" },
} as const;

export function summary(run: RunView): Html {
  const { criteria, outcome } = run;
  const notable = outcome ? concerns(outcome) : [];

  return html`${alteredChecks(run)}
    <div class="columns">
      <div>
        ${card("Evidence", evidence(run))}
        ${criteria.length > 0 && card("Criteria", html`<ul class="items">${criteria.map((it) => criterion(it, run))}</ul>`)}
        ${notable.length > 0 && card("Worth a look", bulleted(notable))}
      </div>
      <div>
        ${card("Plan", plan(run))}
        ${run.commits.length > 0 && card("Commits", commits(run))}
        ${outcome?.account && card("The model's account", account(outcome.account))}
      </div>
    </div>`;
}

function card(title: string, content: Html): Html {
  return html`<section class="card padded"><h2>${title}</h2>${content}</section>`;
}

function bulleted(items: readonly string[]): Html {
  return html`<ul class="bullets">${items.map((item) => html`<li>${item}</li>`)}</ul>`;
}

function alteredChecks({ evidence, outcome }: RunView): Html | undefined {
  const findings = alterations(evidence?.redefinitions, outcome?.work?.weakenings);
  if (findings.length === 0) return undefined;

  return html`<div class="note warn">
    <p><b>This change alters the checks that judge it.</b></p>${bulleted(findings)}
  </div>`;
}

function evidence({ evidence, criteria, state }: RunView): Html {
  if (!evidence) {
    return html`<p class="meta">${
      state === "finished"
        ? "Forge ran no checks on a commit of this run."
        : "Once the work is committed, Forge runs the checks in a fresh checkout."
    }</p>`;
  }

  const { title, explanation } = verdictOf(evidence);
  const tone = isVerified(evidence) ? "good" : evidence.verdict === "failing" ? "bad" : "warn";

  return html`<p><b class="${tone}">${title}.</b> ${explanation}
      ${proofTally(criteria, evidence)} ${hunkTally(evidence)}</p>
    <ul class="items">${evidence.results.map(check)}</ul>`;
}

function check(result: CheckResult): Html {
  const { command, durationMs, output } = result.after;

  return html`<li><details>
    <summary class="line">
      <span><code>${command}</code>${roleWords(result)}</span>
      <span class="meta">${span(durationMs)}</span>${badge(CHECK_BADGES[result.verdict])}
    </summary>
    <p class="meta">It ${resultWords(result)}.</p>${output.trim() && textBlock(output)}
  </details></li>`;
}

function criterion(item: Criterion, { evidence }: RunView): Html {
  const { verdict, reason, tests, before, after } = criterionResult(item, evidence);
  const tone = PROOF_TONES[proofOf(evidence, item.id)?.verdict ?? "not_checked"];
  const detail = reason ?? (tests.length > 0 && `From red to green: ${listSome(tests, 3)}`);

  return html`<li>
    <div class="line">
      <span><b class="id">${item.id}</b> ${item.text}</span>${evidence && badge({ label: verdict, tone })}
    </div>
    ${item.check && html`<p class="meta"><code>${item.check}</code> ${evidence && `${before} before, ${after} after`}</p>`}
    ${detail && html`<p class="meta">${detail}</p>`}
  </li>`;
}

function plan({ plan, state }: RunView): Html {
  if (!plan) {
    return html`<p class="meta">The model ${state === "finished" ? "made no plan" : "has made no plan yet"}.</p>`;
  }

  const edits = plan.edits.map(
    ({ path, reason }) => html`<li><code>${path}</code><p class="meta">${reason}</p></li>`,
  );
  return html`<p class="prose">${plan.summary}</p>
    <ul class="items">${edits}</ul>
    ${plan.risks.length > 0 && html`<h3>Risks</h3>${bulleted(plan.risks)}`}`;
}

function commits({ commits }: RunView): Html {
  return html`<ul class="items">${commits.map(
    ({ sha, message }) => html`<li><code>${shortSha(sha)}</code> ${firstLine(message)}</li>`,
  )}</ul>`;
}

function account(text: string): Html {
  return html`<p class="prose">${text}</p><p class="meta">Forge has not checked this.</p>`;
}
