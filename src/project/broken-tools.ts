// A linter that crashes on this machine, whatever it is given, says nothing of the project.
import type { StepNotRun } from "../domain/ci-step.js";
import type { CommandRecord } from "../domain/evidence.js";
import { measure } from "./command.js";
import type { EnvironmentContext } from "./context.js";

const TIMEOUT_MS = 60_000;

/**
 * For a check's failure on the base. If that is a crash, its program is tried on empty files in an
 * empty folder. Undefined unless it crashes there too, with no part of the repository involved.
 */
export async function asBrokenTool(
  context: EnvironmentContext,
  { command, output }: CommandRecord,
): Promise<StepNotRun | undefined> {
  const { project, workspace, pristine, setUpAt } = context;
  const tool = project.dryRuns.get(command);
  if (!tool?.crash.test(output)) return undefined;

  const checkout = await workspace.checkout(setUpAt, { dependenciesFrom: pristine });
  try {
    const script = `cd "$(mktemp -d)" && ${tool.script}`;
    const tried = await measure(context, checkout, script, { timeoutMs: TIMEOUT_MS });
    const isBroken =
      tried.status === "failed" &&
      tool.crash.test(tried.output) &&
      !tried.output.includes(`${checkout.root}/`);

    return isBroken ? { source: tool.source, step: command, reason: "crashes" } : undefined;
  } finally {
    await checkout.dispose();
  }
}
