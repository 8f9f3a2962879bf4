import { posix } from "node:path";
import picomatch from "picomatch";
import type { Agent } from "../../agent/loop.js";
import { readFile } from "../../agent/tools/read-file.js";
import { normalisePath } from "../../domain/paths.js";
import type { RunState } from "../../domain/run-state.js";
import {
  findInstructions,
  type RuleReader,
  withImports,
} from "../../project/house-rules/instructions.js";
import { paragraphs } from "../../text/words.js";
import type { Session } from "../session/session.js";
import type { RuleFiles } from "./rule-files.js";

const MOST_CHARACTERS = 8000;
const IN_A_FOLDER = /(?<!^\.claude)\/(?:AGENTS|CLAUDE|GEMINI)\.md$/;

/** A file of instructions for a part of the repository. */
interface Scoped {
  path: string;
  /** That part, in words. */
  scope: string;
  covers(path: string): boolean;
  read(): Promise<string | undefined>;
}

/** Such instructions are due once the agent reads or plans a file that they cover. */
export async function nestedInstructions(
  files: RuleFiles,
  { redact, model, rules }: Session,
): Promise<Agent["instructions"]> {
  const source = { files: files.paths, read: files.read };
  const all = [...(await byGlob(source)), ...byFolder(source)];
  const limit = Math.min(MOST_CHARACTERS, Math.floor(model.contextTokens / 4));

  return async (state) => {
    const touched = touchedPaths(state);
    const due = all.filter(({ covers }) => touched.some(covers));
    const known = new Set(rules.instructions.map(({ path }) => path));
    const shown: { path: string; text: string }[] = [];

    for (const { path, scope, read } of due) {
      if (known.has(path) || state.conversation?.instructions.has(path)) continue;

      // A CLAUDE.md often only imports the AGENTS.md beside it, which is shown by itself.
      const parts = (
        await withImports(source, [{ path, text: redact((await read()) ?? "") }], limit)
      )
        .filter(
          (it) =>
            it.path === path ||
            !(known.has(it.path) || due.some((other) => other.path === it.path)),
        )
        .map((it) => `# The repository's instructions for ${scope} (${it.path})\n\n${it.text}`);
      if (parts.length > 0) shown.push({ path, text: redact(paragraphs(...parts)) });
    }
    return shown;
  };
}

/** Outermost first. */
function byFolder({ files, read }: RuleReader): Scoped[] {
  return files
    .filter((path) => IN_A_FOLDER.test(path))
    .sort((a, b) => a.length - b.length)
    .map((path) => {
      const scope = `${posix.dirname(path)}/`;
      return { path, scope, covers: (it) => `${it}/`.startsWith(scope), read: () => read(path) };
    });
}

async function byGlob(source: RuleReader): Promise<Scoped[]> {
  const scoped = (await findInstructions(source)).filter(({ globs }) => globs.length > 0);

  return scoped.map(({ path, text, globs }) => {
    const anyDepth = globs.map((glob) => (glob.includes("/") ? glob : `**/${glob}`));
    const matches = picomatch(anyDepth, { dot: true });
    return { path, scope: globs.join(", "), covers: (it) => matches(it), read: async () => text };
  });
}

function touchedPaths({ conversation, plan }: RunState): string[] {
  const read = (conversation?.turns.at(-1)?.reply.calls ?? [])
    .filter(({ name }) => name === readFile.name)
    .map((call): unknown => JSON.parse(call.arguments).path);

  return [...read, ...(plan?.edits.map(({ path }) => path) ?? [])].flatMap((path) =>
    typeof path === "string" ? (normalisePath(path) ?? []) : [],
  );
}
