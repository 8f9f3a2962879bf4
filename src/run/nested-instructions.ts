import { posix } from "node:path";
import type { Agent } from "../agent/loop.js";
import { normalisePath } from "../changes/paths.js";
import type { RunState } from "../core/run-state.js";
import { clip } from "../core/truncate.js";
import { readFile } from "../tools/read-file.js";
import type { RuleFiles } from "./rule-files.js";
import type { Session } from "./session.js";

const MOST_CHARACTERS = 8000;

/** A folder's AGENTS.md is due once the agent reads or plans a file below it, outermost first. */
export function nestedInstructions(
  rules: RuleFiles,
  { redact, model }: Session,
): NonNullable<Agent["instructions"]> {
  const files = rules.paths
    .filter((path) => path.endsWith("/AGENTS.md"))
    .sort((a, b) => a.length - b.length);
  const limit = Math.min(MOST_CHARACTERS, Math.floor(model.contextTokens / 4));

  return async (state) => {
    const touched = touchedPaths(state);
    const shown: { path: string; text: string }[] = [];

    for (const path of files) {
      const folder = `${posix.dirname(path)}/`;
      if (state.conversation?.instructions.has(path)) continue;
      if (!touched.some((it) => `${it}/`.startsWith(folder))) continue;

      const text = await rules.read(path);
      const heading = `# The repository's instructions for ${folder} (${path})`;
      if (text) shown.push({ path, text: `${heading}\n\n${clip(redact(text), limit)}` });
    }
    return shown;
  };
}

function touchedPaths({ conversation, plan }: RunState): string[] {
  const read = (conversation?.turns.at(-1)?.reply.calls ?? [])
    .filter(({ name }) => name === readFile.name)
    .map((call): unknown => JSON.parse(call.arguments).path);

  return [...read, ...(plan?.edits.map(({ path }) => path) ?? [])].flatMap((path) =>
    typeof path === "string" ? (normalisePath(path) ?? []) : [],
  );
}
