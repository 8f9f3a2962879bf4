// Tells new failures from those that were there before any work of Forge's.
import type { CheckResult, CommandRecord } from "../../core/evidence.js";
import type { Checkout } from "../../workspace/workspace.js";
import { beforeForge } from "../before-forge.js";
import { measure, measureUntilFailure } from "../command.js";
import { freshCheckout } from "../environment/checkouts.js";
import { failsTheSameWay, mergeRuns } from "../failures.js";
import type { Verifier } from "./bench.js";

/** Lives for one verification, and makes its checkout only if it needs one. */
export interface Baseline {
  /** The command's result before Forge's first commit. The run's log keeps it. */
  of(command: string): Promise<CommandRecord>;
  /** `again` runs the command once more on the change, in a clean checkout. */
  judge(
    after: CommandRecord,
    again: () => Promise<CommandRecord>,
  ): Promise<Omit<CheckResult, "role" | "criteria">>;
  dispose(): Promise<void>;
}

export function openBaseline(verifier: Verifier): Baseline {
  const { recorder, project } = verifier;
  let checkout: Checkout | undefined;
  let built = 0;

  async function run(command: string): Promise<CommandRecord> {
    checkout ??= await freshCheckout(verifier, beforeForge(recorder.state.start));

    const needed = buildBefore(project.build, command);
    await measureUntilFailure(verifier, checkout, needed.slice(built));
    built = Math.max(built, needed.length);
    return measure(verifier, checkout, command);
  }

  async function keep(record: CommandRecord): Promise<CommandRecord> {
    await recorder.record({ type: "baseline_measured", record });
    return record;
  }

  async function of(command: string): Promise<CommandRecord> {
    return recorder.state.baseline.get(command) ?? keep(await run(command));
  }

  return {
    of,
    dispose: async () => checkout?.dispose(),

    async judge(after, again) {
      if (after.status === "passed") return { after, verdict: "passed" };

      const known = await of(after.command);
      if (failsTheSameWay(known, after))
        return { after, before: known, verdict: "already_failing" };
      if (after.status === "timed_out") return { after, before: known, verdict: "failed" };

      const second = await again();
      if (second.status === "passed") return { after: second, verdict: "passed", flaky: true };

      const merged = mergeRuns(known, await run(after.command));
      const before = merged === known ? known : await keep(merged);
      const excused = [after, second].find((it) => failsTheSameWay(before, it));

      return excused
        ? { after: excused, before, verdict: "already_failing", flaky: true }
        : { after, before, verdict: "failed" };
    },
  };
}

/** The steps of the build that a command needs: all, or those before it if it is one of them. */
export function buildBefore(build: readonly string[], command: string): readonly string[] {
  return build.includes(command) ? build.slice(0, build.indexOf(command)) : build;
}
