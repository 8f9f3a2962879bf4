// Runs a repository's build and checks, and says what their results mean for a run.
import { type CommandRecord, type Evidence, isAlarm } from "../../domain/evidence.js";
import type { Project } from "../../project/project.js";
import { versionAdvice } from "../../project/toolchains.js";
import type { Verifier } from "../../proof/parts.js";
import { verify } from "../../proof/verify.js";
import { count, duration, lines, listSome } from "../../text/words.js";
import type { MissingSubmodule } from "../../workspace/workspace.js";
import { type Examine, type Finding, fail, ok, warn } from "./check.js";
import { serviceAdvice, submoduleAdvice } from "./surroundings.js";

const SHOWN_LINES = 20;
const PROGRESS = /^Progress: |^\++$/;
const NOT_FOUND = 127;
const NO_SUCH_HOST =
  /ENOTFOUND|EAI_AGAIN|failure in name resolution|Name or service not known|UnknownHostException|Could not resolve host|dial tcp: lookup/;

type Key = "build" | "checks";

/** Verifies the commit against itself. The checks are pinned, as no old failure may excuse one. */
export async function examineCommands(
  examine: Examine,
  parts: Verifier,
  commit: string,
): Promise<void> {
  const { project } = parts;
  const claims = project.checks.map((check) => ({ id: check, check, pinned: true }));
  const missing = await parts.workspace.missingSubmodules(commit);

  const onCheck: Verifier["onCheck"] = async (role, result) => {
    const finding = async (key: Key): Promise<Finding> =>
      judge((await result).after, key, project, missing);

    if (role === "build") await examine("Build", () => finding("build"));
    else if (role === "check") await examine("Check", () => finding("checks"));
    else await result;
  };
  const evidence = await verify({ base: commit, head: commit, claims }, { ...parts, onCheck });

  const doubt = doubtAbout(evidence);
  if (doubt) await examine("Proof", () => doubt);
}

/** What would keep a run from its verdict or its proof, although the checks pass. */
function doubtAbout({ results, reasons = [], findings = [] }: Evidence): Finding | undefined {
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
): Finding {
  const { status, exitCode, durationMs, totals, output } = record;
  const command = record.command.replace(/\n.*/s, " …");
  const passed = totals && `${count(totals.passed, "test")} passed`;

  if (status === "passed") {
    return ok(`${command} (${passed ? `${passed}, ` : ""}${duration(durationMs)})`);
  }

  const ending = status === "timed_out" ? "timed out" : `exited with ${exitCode}`;
  const tally = totals ? ` (${passed}, ${totals.failed} failed)` : "";
  const advice =
    versionAdvice(output) ??
    serviceAdvice(output, project) ??
    submoduleAdvice(output, missing) ??
    plainAdvice(record, key);
  return { ...fail(`\`${command}\` ${ending}${tally}. ${advice}`), output: gistOf(record) };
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
