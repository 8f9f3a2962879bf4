import type { Command } from "commander";

/** `forge backup` and `forge restore`. */
export function addBackupCommands(program: Command): void {
  program
    .command("backup")
    .description("Write the whole database to a new file, whether or not the App is running")
    .argument("<file>", "where to write it")
    .addHelpText("after", "\nExample:\n  forge backup forge.jsonl.gz")
    .action(async (file: string) => {
      console.log(await (await import("../server/control/backup-actions.js")).backUpTo(file));
    });

  program
    .command("restore")
    .description("Fill an empty database, embedded or PostgreSQL, from a backup")
    .argument("<file>", "written by forge backup")
    .addHelpText("after", "\nExample:\n  DATABASE_URL=postgres://… forge restore forge.jsonl.gz")
    .action(async (file: string) => {
      console.log(await (await import("../server/control/backup-actions.js")).restoreFrom(file));
    });
}
