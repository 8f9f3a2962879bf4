#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { Command, CommanderError, Option } from "commander";
import { UserError } from "../domain/errors.js";
import { addBackupCommands } from "./backup.js";
import { addEvalCommands } from "./eval/commands.js";
import { addMemoryCommands } from "./memory.js";
import type { RunOptions } from "./run.js";
import { addRunsCommand } from "./runs.js";
import { addSetupCommands } from "./setup-commands.js";
import type { VerifyOptions } from "./verify.js";

const WRONG_USE = 2;

function version(): string {
  return JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8")).version;
}

/** Each command is loaded when it is run, so that `forge run` starts no database library. */
function createProgram(exit: (code: number) => void): Command {
  const program = new Command("forge")
    .description("Turns issues into verified pull requests.")
    .version(version())
    .exitOverride();

  program
    .command("start")
    .description("Run the GitHub App, with settings from the environment and ./.env")
    .addOption(new Option("--role <role>", "run one role only").choices(["web", "worker"]))
    .addHelpText("after", "\nExample:\n  PORT=3000 forge start")
    .action(async (options: { role?: "web" | "worker" }) => {
      if (process.stdin.isTTY && !options.role) await (await import("./setup.js")).setupIfNew();
      await (await import("../server/start.js")).start(options);
    });

  program
    .command("run")
    .description("Work on a task in a local repository, and leave the result on a forge/… branch")
    .argument("[task...]", "what to do")
    .option("--repo <path>", "the repository", ".")
    .option("--issue-file <file>", "read the task from a Markdown file")
    .option("--memory <file>", "follow the lessons in a Markdown file")
    .option("--json", "print the outcome as JSON")
    .option("--trace <file>", "write the event log as JSON Lines")
    .addHelpText(
      "after",
      '\nExample:\n  forge run "slugify() drops accented letters"\n\n' +
        "Exit code: 0 for a verified change, 1 for anything else, 2 for wrong use.",
    )
    .action(async (words: string[], options: RunOptions) => {
      const { runLocally } = await import("./run.js");
      exit(await runLocally(words.length > 0 ? words.join(" ") : undefined, options));
    });

  program
    .command("verify")
    .description("Run the checks on a change, and say what its tests prove. Needs no model")
    .requiredOption("--base <ref>", "the branch or commit that the change is meant for")
    .option("--head <ref>", "the change", "HEAD")
    .option("--repo <path>", "the repository", ".")
    .option("--hunks", "also find the changed code that no test notices")
    .addOption(new Option("--json", "print the report as JSON").conflicts("markdown"))
    .option("--markdown", "print the report as Markdown, as for a job summary")
    .addHelpText(
      "after",
      "\nExample:\n  forge verify --base main\n\n" +
        "Exit code: 0 for a verified change, 1 for anything else, 2 for wrong use.",
    )
    .action(async (options: VerifyOptions) => {
      exit(await (await import("./verify.js")).verifyLocally(options));
    });

  addEvalCommands(program, exit);
  addSetupCommands(program, exit);
  addRunsCommand(program);
  addMemoryCommands(program);
  addBackupCommands(program);
  return program;
}

async function main(): Promise<number> {
  let code = 0;

  try {
    await createProgram((value) => {
      code = value;
    }).parseAsync();
    return code;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : WRONG_USE;

    console.error(error instanceof UserError ? `forge: ${error.message}` : error);
    return error instanceof UserError ? WRONG_USE : 1;
  }
}

// An idle connection or a library's timer must not keep a finished command alive, but what it
// printed must be flushed first.
const code = await main();
process.stdout.write("", () => process.stderr.write("", () => process.exit(code)));
