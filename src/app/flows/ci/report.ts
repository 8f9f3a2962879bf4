// What Forge says about a pull request's CI. Names, links and logs are other people's text.

import type { Failure, Hold } from "../../../domain/ci-check.js";
import { type Reproduction, reproductionWords } from "../../../domain/reproduction.js";
import { clip, keepEnds } from "../../../text/truncate.js";
import { count, listSome, paragraphs, shortSha } from "../../../text/words.js";
import { code, fenced } from "../../report/inert.js";
import { fitted, folded, list, section } from "../../report/sections.js";
import type { Repair } from "../../shared/repair.js";
import { type Decision, type Inherited, MOST_ALLOWANCES } from "./diagnosis/decide.js";
import type { CheckEvidence } from "./diagnosis/evidence.js";
import { marksOf } from "./diagnosis/fingerprint.js";
import { distinctFailures } from "./diagnosis/task.js";

const MOST_DIAGNOSED = 4;
const PLAIN_URL = /^https?:\/\/[\w.:/?=&%#~+-]{1,500}$/;

type Named = Pick<Failure, "name" | "url">;

export const ALREADY_REPAIRING =
  "Forge is already repairing this. Steer it with `/forge revise` and your text.";
export const AFTER_LIVE_RUN = "A run is live on this branch. Forge will look at CI when it ends.";
export const STILL_RUNNING = "CI is still running. If it fails, Forge will look into it.";

/** A check that no change to the code can help. */
export type Held = Named & { hold?: Hold | undefined };

const REMEDIES: Record<Hold, string> = {
  billing:
    "did not run, for billing. An owner must settle the account's payment or spending limit, and then re-run it.",
  permission: "needs someone's permission. A person who may must approve or authorise it.",
  not_started: "never started. Its page says why: put that right, and re-run it.",
  bad_workflow:
    "could not start. A person must mend the workflow's file, or allow the actions that it uses.",
  summary: "only reports on other jobs. Re-run those that were cancelled or skipped.",
};

/** Empty if there is nothing to do. A summary job is news only where nothing else explains it. */
export function holdNotice(sha: string, checks: readonly Held[]): string {
  const onlySummaries = checks.every(({ hold }) => hold === "summary");
  const items = Object.entries(REMEDIES).flatMap(([hold, remedy]) => {
    const held = checks.filter((it) => it.hold === hold && (onlySummaries || hold !== "summary"));
    return held.length > 0 ? `${names(held)} ${remedy}` : [];
  });
  if (items.length === 0) return "";

  return paragraphs(`No change to the code can help with this on ${shortSha(sha)}:`, list(items));
}

export function nothingFailing(sha: string): string {
  return `No check is failing on ${shortSha(sha)}, so there is nothing to repair. For another change, say it after \`/forge revise\`.`;
}

function linked({ name, url }: Named, words = "details"): string {
  const label = code(clip(name, 100));
  return url && PLAIN_URL.test(url) ? `${label} ([${words}](${url}))` : label;
}

function names(failures: readonly Named[]): string {
  return listSome(
    failures.map((it) => linked(it)),
    5,
  );
}

function inheritedList(inherited: Inherited): string {
  return list(inherited.map(({ base }) => linked(base, "on the base")));
}

export function baseNotice(sha: string, base: string, inherited: Inherited): string {
  return paragraphs(
    `CI fails on ${shortSha(sha)}, but it fails with the same errors on the base branch, ` +
      `${code(base)}. Forge changed nothing.`,
    inheritedList(inherited),
    "Mend the base and update this branch, or comment `/forge fix` to have it repaired here.",
  );
}

function blame(failures: readonly CheckEvidence[]): string {
  const causes = failures.map(({ infrastructure }) => infrastructure ?? "a known flake");
  return [...new Set(causes)].join(" and ");
}

export function rerunNotice(sha: string, failures: readonly CheckEvidence[]): string {
  return (
    `${names(failures)} failed on ${shortSha(sha)}. That looks like ${blame(failures)}, ` +
    "so Forge is re-running the failed jobs once."
  );
}

type Stop = Decision & { action: "stop" };

function whyStopped({ reason, failures }: Stop, repairs: number): string {
  switch (reason) {
    case "same_failure":
      return "It fails the same way as before the repair, so Forge has stopped.";
    case "attempts":
      return `Forge has stopped after ${count(repairs, "attempt")}, the limit in \`ci.max_attempts\`.`;
    case "unasked":
      return `Forge has stopped: it has made ${MOST_ALLOWANCES} times \`ci.max_attempts\` repairs here that nobody asked for.`;
    case "infrastructure":
      return `That looks like ${blame(failures)}, and a re-run failed too. Forge changed nothing.`;
    case "no_rerun":
      return `That looks like ${blame(failures)}, but Forge cannot re-run it. Please do.`;
  }
}

/** For the person who takes over. `tried` describes each earlier repair. */
export function diagnosis(sha: string, stop: Stop, tried: readonly string[]): string {
  const { failures, inherited } = stop;
  const groups = distinctFailures(failures).slice(0, MOST_DIAGNOSED);

  return paragraphs(
    `CI fails on ${shortSha(sha)}: ${names(failures)}. ${whyStopped(stop, tried.length)}`,
    ...groups.map(([failure]) => describeFailure(failure)),
    section("Also failing on the base", inheritedList(inherited)),
    section("What Forge tried", list(tried)),
    "To have Forge try a repair anyway, comment `/forge fix`, with any advice.",
  );
}

function describeFailure({ name, step, fingerprint, output }: CheckEvidence): string {
  const marks = marksOf(fingerprint).slice(0, 8);
  const log = step?.excerpt ?? output;

  return section(
    code(clip(name, 100)),
    step && `Step: ${code(clip(step.title, 200))}`,
    list(marks.map((mark) => code(clip(mark, 200)))),
    log &&
      folded(
        "Output",
        fitted(5000, (most) => fenced(keepEnds(log, most), "text")),
      ),
  );
}

export function awaitingCi(sha: string): string {
  return `**Waiting for CI.** Pushed a repair as ${shortSha(sha)}.`;
}

export function greenAfterRepair(sha: string): string {
  return `**CI is green** on ${shortSha(sha)}, after Forge's repair.`;
}

export function redAfterRepair(sha: string, failures: readonly Named[]): string {
  return `**CI still fails** on Forge's repair, ${shortSha(sha)}: ${names(failures)}.`;
}

export function noVerdict(sha: string, why: "moved" | "silent"): string {
  const reason =
    why === "moved"
      ? "the pull request moved on before CI finished"
      : "not every check has reported a result";

  return `**No verdict from CI.** Forge pushed a repair as ${shortSha(sha)}, but ${reason}.`;
}

/** Ends every state of a repair's status comment. */
export function repairSection(repair: Repair, reproductions: readonly Reproduction[]): string {
  return paragraphs(
    `CI repair, attempt ${repair.attempt}. Failed on ${shortSha(repair.sha)}: ${names(repair.failures)}.`,
    list(reproductions.map((it) => `${it.criterion}: ${reproductionWords(it)}`)),
  );
}
