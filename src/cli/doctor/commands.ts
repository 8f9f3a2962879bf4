// Runs a repository's build and checks, and says what their results mean for a run.
import {
  type CommandRecord,
  type Evidence,
  isAlarm,
  timedOutWords,
} from "../../domain/evidence.js";
import type { TestProgress } from "../../domain/test-output.js";
import { asBrokenTool } from "../../project/broken-tools.js";
import { TIMEOUT_MS } from "../../project/command.js";
import type { Onlooker } from "../../project/ledger/progress.js";
import type { Project } from "../../project/project.js";
import { versionAdvice } from "../../project/toolchains.js";
import type { Verifier } from "../../proof/parts.js";
import { verify } from "../../proof/verify.js";
import { count, duration, lines, listSome } from "../../text/words.js";
import type { MissingSubmodule } from "../../workspace/workspace.js";
import { type Diagnosis, type Examine, fail, ok, warn } from "./check.js";
import { serviceAdvice, submoduleAdvice } from "./surroundings.js";

const SHOWN_LINES = 20;
const PROGRESS = /^Progress: |^\++$/;
const NOT_FOUND = 127;
const NO_SUCH_HOST =
  /ENOTFOUND|EAI_AGAIN|failure in name resolution|Name or service not known|UnknownHostException|Could not resolve host|dial tcp: lookup/;

type Key = "build" | "checks";

/** Verifies the commit against itself. The checks are pinned, as no old failure may excuse one. */
export async function examineCommands(
  { examine, patienceMs }: { examine: Examine; patienceMs: number },
  parts: Verifier,
  commit: string,
): Promise<void> {
  const { project } = parts;
  const claims = project.checks.map((check) => ({ id: check, check, pinned: true }));
  const missing = await parts.workspace.missingSubmodules(commit);

  let showing: ((progress: string) => void) | undefined;

  const onCheck: Verifier["onCheck"] = async (role, result) => {
    if (role !== "build" && role !== "check") return void (await result);

    await examine(role === "build" ? "Build" : "Check", async (show) => {
      showing = show;
      const { after } = await result;
      if (after.status === "failed" && (await asBrokenTool(parts, after))) return crashes(after);

      return judge(after, role === "build" ? "build" : "checks", project, missing);
    });
    showing = undefined;
  };
  const onlooker: Onlooker = {
    patienceMs,
    onProgress: (progress, elapsedMs) => showing?.(describeProgress(progress, elapsedMs)),
  };
  const request = { base: commit, head: commit, claims };
  const evidence = await verify(request, { ...parts, onCheck, onlooker });

  const doubt = doubtAbout(evidence);
  if (doubt) await examine("Proof", () => doubt);
}

function describeProgress(progress: TestProgress | undefined, elapsedMs: number): string {
  if (!progress) return duration(elapsedMs);

  const { passed, running, last } = progress;
  const where = running ? `in ${running}` : `after ${last}`;
  return `${duration(elapsedMs)}, ${count(passed, "test")} passed, ${where}`;
}

/** What would keep a run from its verdict or its proof, although the checks pass. */
function doubtAbout({ results, reasons = [], findings = [] }: Evidence): Diagnosis | undefined {
  const checks = results.filter(({ role }) => role === "check").map(({ after }) => after);
  if (checks.length === 0 || checks.some(({ status }) => status !== "passed")) return undefined;

  const rewrites = findings.filter((it) => it.kind === "rewritten_by_check" && isAlarm(it));
  if (reasons.length > 0) {
    return {
      ...warn('The checks pass, but a run may end "not verified".'),
      output: lines(...reasons, ...rewrites.slice(0, 5).map(({ message }) => message)),
    };
  }

  return checks.some(({ totals }) => totals && totals.passed > 0)
    ? undefined
    : warn(
        "Forge saw no test pass, so it can prove no change. If a check runs tests, have it " +
          "write an XML report, and name that under `reports` in forge.yml.",
      );
}

function judge(
  record: CommandRecord,
  key: Key,
  project: Project,
  missing: readonly MissingSubmodule[],
): Diagnosis {
  const { status, exitCode, durationMs, totals, output } = record;
  const command = record.command.replace(/\n.*/s, " …");
  const passed = totals && `${count(totals.passed, "test")} passed`;

  if (status === "passed") {
    return ok(`${command} (${passed ? `${passed}, ` : ""}${duration(durationMs)})`);
  }

  if (status === "timed_out") {
    const advice = serviceAdvice(output, project) ?? timeAdvice(record, key);
    const message = `\`${command}\` ${timedOutWords(record)}. ${advice}`;
    return { ...fail(message), output: gistOf({ ...record, diagnostics: [] }) };
  }

  const tally = totals ? ` (${passed}, ${totals.failed} failed)` : "";
  const advice =
    versionAdvice(output) ??
    serviceAdvice(output, project) ??
    submoduleAdvice(output, missing) ??
    plainAdvice(record, key);
  return {
    ...fail(`\`${command}\` exited with ${exitCode}${tally}. ${advice}`),
    output: gistOf(record),
  };
}

function crashes({ command, output }: CommandRecord): Diagnosis {
  const message =
    `\`${command}\` cannot run here: its program crashes even on empty files. A run lists it as ` +
    "not run. Pin a later version of it, or name the toolchain that it needs under `runtime` in forge.yml.";

  return { ...warn(message), output: output.split("\n").at(-1) };
}

function timeAdvice({ durationMs }: CommandRecord, key: Key): string {
  const limit = `A run gives a command ${count(TIMEOUT_MS / 60_000, "minute")}.`;

  return durationMs < TIMEOUT_MS
    ? `It made no more progress, so the doctor stopped it after ${duration(durationMs)}. ${limit} ` +
        `Mend the test that hangs, or leave it out of \`${key}\` in forge.yml. If it is only slow, raise --patience.`
    : `${limit} Mend what hangs, or name less work under \`${key}\` in forge.yml.`;
}

function plainAdvice({ exitCode, output, totals }: CommandRecord, key: Key): string {
  const correct = `correct \`${key}\` in forge.yml`;

  if (exitCode === NOT_FOUND) {
    return `A program that it calls is not there. Install it in \`setup\`, or ${correct}.`;
  }
  if (NO_SUCH_HOST.test(output)) {
    return `It tries to reach the network, which only set-up has. Fetch that in \`setup\`, or ${correct}.`;
  }
  return totals && totals.passed > 0 && totals.failed > 0
    ? `A run excuses these failures, and no new one. Mend them, or ${correct}.`
    : `Mend it, or ${correct}.`;
}

/** The first failure that Forge recognises, or else the end of the output. */
export function gistOf({ output, diagnostics, failingTests }: CommandRecord): string {
  const shown =
    diagnostics?.[0]?.excerpt.split("\n").slice(0, SHOWN_LINES) ??
    output
      .split("\n")
      .filter((line) => !PROGRESS.test(line))
      .slice(-SHOWN_LINES);

  return lines(failingTests.length > 0 && `Failing: ${listSome(failingTests, 5)}`, ...shown);
}
