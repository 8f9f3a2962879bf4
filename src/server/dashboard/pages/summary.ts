// A run's plan, criteria and evidence. What Forge measured stands apart from what the model says.
import { html } from "hono/html";
import type { Assessment } from "../../../app/report/assessment.js";
import { alarmRows, alarmTitle, concerns } from "../../../app/report/finding-words.js";
import { provenCaveat } from "../../../app/report/headline.js";
import {
  disagreementTitle,
  disputeLines,
  independentTally,
  opinionWords,
} from "../../../app/report/independent.js";
import {
  criterionResult,
  PROOF_WORDS,
  resultWords,
  roleWords,
  shownCriteria,
} from "../../../app/report/proof-words.js";
import { describeStep } from "../../../domain/ci-step.js";
import type { CheckResult, Proof } from "../../../domain/evidence.js";
import type { Outcome } from "../../../domain/outcome.js";
import type { Criterion } from "../../../domain/task.js";
import { firstLine, listSome, shortSha } from "../../../text/words.js";
import type { PullStory } from "../views/pull-story.js";
import type { RunView } from "../views/run-view.js";
import { costOf, span, type Tone } from "../views/run-words.js";
import { assessmentOf } from "../views/verdict.js";
import { markdown } from "./markdown.js";
import { badge, type Html, textBlock } from "./pieces.js";

const PROOF_TONES: Record<Proof["verdict"], Tone> = {
  proven: "good",
  new_code: "good",
  still_holds: "good",
  nothing_to_test: "plain",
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

const AGREES = { label: "agrees", tone: "good" } as const;
const DISAGREES = { label: "disagrees", tone: "warn" } as const;

export function summary(run: RunView, story: PullStory): Html {
  if (run.kind === "ask") return card("Answer", answer(run));

  const { outcome } = run;
  const assessment = assessmentOf(run, story);
  const criteria = shownCriteria(assessment);
  const notable = concerns({ ...assessment, notes: outcome?.notes ?? [] });

  return html`${dispute(assessment)}${alarms(assessment)}
    <div class="columns">
      <div>
        ${criteria.length > 0 && card("Criteria", html`<ul class="items">${criteria.map((it) => criterion(it, assessment))}</ul>${caveat(assessment)}`)}
        ${run.kind === "verify" && card("Changed tests", html`${changedTests(run)}${caveat(assessment)}`)}
        ${notable.length > 0 && card("Worth a look", bulleted(notable))}
        ${outcome?.independent && card("Independent tests", independentTests(outcome.independent))}
        ${run.kind !== "verify" && card("Checks", checks(run, assessment))}
      </div>
      <div>
        ${run.kind === "verify" ? card("Checks", checks(run, assessment)) : card("Plan", plan(run))}
        ${run.commits.length > 0 && card("Commits", commits(run))}
        ${outcome?.account && card("The model's account", account(outcome.account))}
      </div>
    </div>`;
}

function answer({ outcome, state, result }: RunView): Html {
  if (result === "unchanged" && outcome) return account(outcome.account);
  return html`<p class="meta">${state === "finished" ? "There is none." : "There is none yet."}</p>`;
}

function caveat(assessment: Assessment): Html | undefined {
  const words = provenCaveat(assessment);
  return words ? html`<p class="meta">${words}</p>` : undefined;
}

function card(title: string, content: Html): Html {
  return html`<section class="card padded"><h2>${title}</h2>${content}</section>`;
}

function bulleted(items: readonly string[]): Html {
  return html`<ul class="bullets">${items.map((item) => html`<li>${item}</li>`)}</ul>`;
}

function dispute({ independent, revisedSince }: Assessment): Html | undefined {
  const title = disagreementTitle(independent);
  if (!title) return undefined;

  return html`<div class="note warn">
    <p><b>${title}</b> A test can be wrong too, so a person must decide.
      ${revisedSince && "That was in an earlier run. Forge has not tested it again."}</p>
    ${disputeLines(independent).map((text) => textBlock(text))}
  </div>`;
}

function independentTests(result: NonNullable<Outcome["independent"]>): Html {
  const rows = result.tests.map(
    (test) => html`<li>
      <div class="line"><span>${test.name}</span>${badge(test.objection === undefined ? AGREES : DISAGREES)}</div>
      <p class="meta">It ${opinionWords(test)}.</p>
    </li>`,
  );

  return html`<p>${independentTally(result)}</p>
    ${rows.length > 0 && html`<ul class="items">${rows}</ul>`}
    <p class="meta">${rows.length > 0 && "A second author wrote these from the task alone. They are not committed."}
      ${result.spent && `The tester's part of the cost: ${costOf(result.spent)}.`}</p>`;
}

function alarms(assessment: Assessment): Html | undefined {
  const findings = alarmRows(assessment);
  if (findings.length === 0) return undefined;

  return html`<div class="note warn">
    <p><b>${alarmTitle(assessment)}.</b></p>${bulleted(findings)}
  </div>`;
}

function changedTests({ evidence }: RunView): Html {
  const tests = evidence?.changedTests;
  if (!tests?.length) {
    return html`<p class="meta">${tests ? "No added or altered test ran." : "None has been judged."}</p>`;
  }

  return html`<ul class="items">${tests.map(
    ({ name, path, verdict, reason }) => html`<li>
      <div class="line">
        <span>${name}</span>${badge({ label: PROOF_WORDS[verdict], tone: PROOF_TONES[verdict] })}
      </div>
      <p class="meta">${path && html`<code>${path}</code>`} ${reason}</p>
    </li>`,
  )}</ul>`;
}

function checks({ state, kind }: RunView, { evidence }: Assessment): Html {
  if (!evidence) {
    return html`<p class="meta">${
      state === "finished"
        ? "Forge ran no checks on a commit of this run."
        : `${kind === "verify" ? "After set-up" : "Once the work is committed"}, Forge runs the checks in a fresh checkout.`
    }</p>`;
  }

  const notRun = (evidence.stepsNotRun ?? []).map(describeStep);

  return html`${evidence.results.length === 0 && html`<p class="meta">Forge ran none.</p>`}
    <ul class="items">${evidence.results.map(check)}</ul>
    ${notRun.length > 0 && html`<h3>Steps of CI that Forge did not run</h3>${bulleted(notRun)}`}`;
}

function check(result: CheckResult): Html {
  const { command, durationMs, output } = result.after;

  return html`<li><details ${result.verdict === "failed" && "open"}>
    <summary class="line">
      <span><code>${command}</code>${roleWords(result)}</span>
      <span class="meta">${span(durationMs)}</span>${badge(CHECK_BADGES[result.verdict])}
    </summary>
    <p class="meta">It ${resultWords(result)}.</p>${output.trim() && textBlock(output)}
  </details></li>`;
}

function criterion(item: Criterion, { evidence }: Assessment): Html {
  const { verdict, reason, tests, before, after } = criterionResult(item, evidence);
  const tone = PROOF_TONES[verdict];
  const lead = verdict === "proven" ? "From red to green" : "Tests";
  const detail = reason ?? (tests.length > 0 && `${lead}: ${listSome(tests, 3)}`);

  return html`<li>
    <div class="line">
      <span><b class="id">${item.id}</b> ${item.text}</span>${evidence && badge({ label: PROOF_WORDS[verdict], tone })}
    </div>
    ${item.check && html`<p class="meta"><code>${item.check}</code> ${evidence && html`<span class="unbroken">${before} before, ${after} after</span>`}</p>`}
    ${detail && html`<p class="meta">${detail}</p>`}
  </li>`;
}

function plan({ plan, state, steps, kind }: RunView): Html {
  if (kind === "update" && steps === 0) {
    return html`<p class="meta">The model is asked only if the merge has a conflict.</p>`;
  }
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
  return html`${markdown(text)}<p class="meta">Forge has not checked this.</p>`;
}
