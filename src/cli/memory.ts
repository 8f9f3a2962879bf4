import type { Command } from "commander";
import type { InputOf, OperationName } from "../server/control/operations.js";

const REPOSITORY = "owner/name";

async function print<Name extends OperationName>(name: Name, input: InputOf<Name>): Promise<void> {
  const { operate } = await import("../server/control/client.js");
  console.log(await operate(name, input));
}

/** `forge memory`. */
export function addMemoryCommands(program: Command): void {
  const memory = program
    .command("memory")
    .description("Inspect and edit what Forge has learnt, whether or not the App is running")
    .addHelpText("after", "\nExample:\n  forge memory export acme/widgets > lessons.md");

  memory
    .command("list")
    .description("List a repository's lessons with their counts, or else the repositories")
    .argument("[repository]", REPOSITORY)
    .option("--all", "also those that were replaced, forgotten, retired or discarded")
    .option("--json", "print JSON")
    .addHelpText("after", "\nExample:\n  forge memory list acme/widgets")
    .action(
      (
        repository: string | undefined,
        { all = false, json = false }: { all?: boolean; json?: boolean },
      ) => print("memory list", { repository, all, json }),
    );

  memory
    .command("forget")
    .description("End one lesson")
    .argument("<repository>", REPOSITORY)
    .argument("<id>", "such as L3")
    .addHelpText("after", "\nExample:\n  forge memory forget acme/widgets L3")
    .action((repository: string, id: string) => print("memory forget", { repository, id }));

  memory
    .command("export")
    .description("Print the active lessons as Markdown")
    .argument("<repository>", REPOSITORY)
    .addHelpText("after", "\nExample:\n  forge memory export acme/widgets > lessons.md")
    .action((repository: string) => print("memory export", { repository }));

  memory
    .command("import")
    .description("Add a Markdown file's new lessons, and replace those that were edited")
    .argument("<repository>", REPOSITORY)
    .argument("<file>", "in the form that export prints")
    .addHelpText("after", "\nExample:\n  forge memory import acme/widgets lessons.md")
    .action(async (repository: string, name: string) => {
      const { readLessonFile } = await import("./local/memory-file.js");
      await print("memory import", { repository, file: readLessonFile(name) });
    });
}
