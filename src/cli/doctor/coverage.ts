// What Forge would leave unchecked in a repository.
import type { RepositoryConfig } from "../../config/repository.js";
import { describeStep } from "../../domain/ci-step.js";
import type { Project } from "../../project/project.js";
import { findUnknownBuilds, type UnknownBuild } from "../../project/unknown-builds.js";
import { count, lines } from "../../text/words.js";
import { type Diagnosis, type Examine, fail, warn } from "./check.js";

const TRY = "Try these lines in .github/forge.yml. Their programs must be on Forge's machine.";

export async function examineCoverage(
  examine: Examine,
  paths: readonly string[],
  config: RepositoryConfig,
  { checks, stepsNotRun }: Project,
): Promise<void> {
  const found = config.checks?.length ? [] : findUnknownBuilds(paths);
  const specific = found.filter(({ generic }) => !generic);

  if (checks.length === 0) {
    await examine("Check", () => noChecks(specific.length > 0 ? specific : found, config));
  } else if (specific.length > 0) {
    await examine("Build files", () => partlyKnown(specific, checks));
  }

  if (stepsNotRun.length > 0) {
    await examine("CI", () => ({
      ...warn(`Forge does not run ${count(stepsNotRun.length, "step")} of the project's CI.`),
      output: lines(...stepsNotRun.map(describeStep)),
    }));
  }
}

function noChecks(builds: readonly UnknownBuild[], config: RepositoryConfig): Diagnosis {
  const cause = config.checks
    ? "forge.yml says that there are none"
    : builds.length > 0
      ? `Forge does not know how to read ${filesOf(builds)}`
      : "Forge found no tests, and no build file that it knows";

  return {
    ...fail(
      `There are no checks: ${cause}. No change can be verified, so a run opens a draft. ${TRY}`,
    ),
    output: linesToTry(builds, []),
  };
}

/** A linter alone does not make up for the tests of the project's main build. */
function partlyKnown(builds: readonly UnknownBuild[], checks: readonly string[]): Diagnosis {
  const lacksTests = builds.some(({ atRoot }) => atRoot) && !checks.some((it) => /test/.test(it));
  const message = `Forge does not know ${filesOf(builds)}, so its checks may miss tests. ${TRY}`;

  return { ...(lacksTests ? fail : warn)(message), output: linesToTry(builds, checks) };
}

function filesOf(builds: readonly UnknownBuild[]): string {
  return builds.flatMap(({ paths }) => paths).join(", ");
}

function linesToTry(builds: readonly UnknownBuild[], known: readonly string[]): string {
  if (builds.length === 0) return 'checks: ["THE COMMAND THAT RUNS THE TESTS"]';

  const line = (
    key: "setup" | "build" | "checks",
    first: readonly string[] = [],
  ): string | false => {
    const commands = [...first, ...builds.flatMap((it) => it[key])];
    return commands.length > 0 && `${key}: ${JSON.stringify(commands)}`;
  };
  return lines(line("setup"), line("build"), line("checks", known));
}
