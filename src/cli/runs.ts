import { writeFile } from "node:fs/promises";
import { type Command, InvalidArgumentError, Option } from "commander";
import { messageOf, UserError } from "../domain/errors.js";
import { LISTED_STATES, type ListedState } from "../domain/run-status.js";

interface RunsOptions {
  repository?: string;
  state?: ListedState;
  limit: number;
  json?: boolean;
  trace?: string;
}

const MOST_RUNS = 10_000;

/** `forge runs`. */
export function addRunsCommand(program: Command): void {
  program
    .command("runs")
    .description("List runs, or show one, whether or not the App is running")
    .argument("[id]", "the run to show")
    .option("--repository <owner/name>", "list only this repository's runs")
    .addOption(new Option("--state <state>", "list only runs in this state").choices(LISTED_STATES))
    .option("--limit <count>", "list this many, newest first", parseLimit, 20)
    .option("--json", "print JSON")
    .option("--trace <file>", 'write the run\'s event log as JSON Lines; "-" prints it')
    .addHelpText(
      "after",
      "\nExamples:\n  forge runs --repository acme/widgets --state waiting\n" +
        "  forge runs mjl2x0c41k9z --trace run.jsonl",
    )
    .action(showRuns);
}

async function showRuns(
  id: string | undefined,
  { trace, json = false, ...options }: RunsOptions,
): Promise<void> {
  const { operate } = await import("../server/control/client.js");

  if (id === undefined) {
    if (trace !== undefined) throw new UserError("Name the run: forge runs ID --trace FILE");

    const colour = !!process.stdout.isTTY && !process.env.NO_COLOR;
    console.log(await operate("runs list", { ...options, json, colour }));
  } else if (trace === undefined) {
    console.log(await operate("runs show", { id, json }));
  } else {
    await saveTrace(trace, await operate("runs trace", { id }));
  }
}

async function saveTrace(file: string, lines: string): Promise<void> {
  if (file === "-") return void process.stdout.write(lines);

  await writeFile(file, lines).catch((error: unknown) => {
    throw new UserError(`Cannot write the trace. ${messageOf(error)}`);
  });
}

function parseLimit(typed: string): number {
  const limit = Number(typed);
  if (Number.isInteger(limit) && limit >= 1 && limit <= MOST_RUNS) return limit;

  throw new InvalidArgumentError(`Give a whole number from 1 to ${MOST_RUNS}.`);
}
