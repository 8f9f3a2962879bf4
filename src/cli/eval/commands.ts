import { type Command, InvalidArgumentError, Option } from "commander";
import type { EvalOptions } from "./run.js";

const HELP = `
Examples:
  forge eval --repo . --limit 5
  forge eval --mine tasks.json              # no model; then edit the texts
  forge eval --tasks tasks.json --out a.json
  forge eval compare a.json b.json

The same command resumes. Exit code: 0 when every task was judged, solved or not,
1 for anything else, 2 for wrong use.`;

/** `forge eval` and `forge eval compare`. */
export function addEvalCommands(program: Command, exit: (code: number) => void): void {
  const command = program
    .command("eval")
    .description("Measure Forge on a repository's own history, judged by each commit's tests")
    .option("--repo <path>", "the repository", ".")
    .option("--limit <n>", "how many tasks (default: 10, or all of a task file)", positive)
    .addOption(
      new Option("--scan <n>", "how many commits to look through (default: 500)")
        .argParser(positive)
        .conflicts("tasks"),
    )
    .option("--tasks <file>", "take the commits and their texts from a JSON file")
    .addOption(
      new Option("--mine <file>", "ask no model: write the tasks found to a new file").conflicts([
        "out",
        "memory",
      ]),
    )
    .option("--config <file>", "a forge.yml for every task")
    .option("--memory <file>", "follow those lessons of a Markdown file that predate the task")
    .option("--out <file>", "the result file (default: one in FORGE_DATA_DIR)")
    .option("--json", "print JSON")
    .addHelpText("after", HELP)
    .action(async (options: EvalOptions) => {
      exit(await (await import("./run.js")).runEval(options));
    });

  command
    .command("compare")
    .description("Compare two result files, over the tasks that both have")
    .argument("<a>", "a result file")
    .argument("<b>", "another")
    .option("--json", "print JSON")
    .action(async (a: string, b: string, _: unknown, self: Command) => {
      const { compareFiles } = await import("./files.js");
      exit(compareFiles({ a, b }, !!self.optsWithGlobals().json));
    });
}

function positive(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number above 0.");
}
