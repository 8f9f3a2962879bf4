import { type Command, InvalidArgumentError } from "commander";
import type { DoctorOptions } from "./doctor/doctor.js";
import type { SetupOptions } from "./setup.js";

export function addSetupCommands(program: Command, exit: (code: number) => void): void {
  program
    .command("setup")
    .description("Register the GitHub App and choose a model, in a browser, and write ./.env")
    .option("--port <port>", "the port on 127.0.0.1 (default: any free one)")
    .option("--relay <url>", "the smee server for a laptop's channel (default: https://smee.io)")
    .addHelpText("after", "\nExample:\n  forge setup --port 8080")
    .action(async (options: SetupOptions) => {
      const { setup } = await import("./setup.js");
      await setup(options, { cwd: process.cwd(), env: process.env, print: console.log });
    });

  program
    .command("doctor")
    .description("Check the machine, the database, the App and the model, and name each fix")
    .option("--repo <path>", "instead, run a repository's set-up and checks, with no model")
    .option("--patience <seconds>", "stop tests that make no progress (default: 180)", seconds)
    .option("--json", "print the checks as JSON")
    .addHelpText(
      "after",
      "\nExample:\n  forge doctor --repo ~/code/project\n\n" +
        "Exit code: 0 if no check fails, 1 if one does, 2 for wrong use.",
    )
    .action(async (options: DoctorOptions) => {
      const { doctor } = await import("./doctor/doctor.js");
      exit(await doctor(options, { cwd: process.cwd(), env: process.env, output: process.stdout }));
    });
}

function seconds(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number of seconds above 0.");
}
