import { isSourcePath } from "../ecosystems/file-kinds.js";
import { mayHoldInlineTests, splitInlineTests } from "../ecosystems/inline-tests.js";
import { isTestPath } from "../ecosystems/test-path.js";
import { decodeText } from "../text/decode.js";
import type { History } from "../workspace/workspace.js";
import type { Candidate } from "./history.js";

export type CommitTests =
  /** The test files, fixtures and source files with tests that the commit adds or changes. */
  | { ok: true; paths: string[] }
  /** `routine`: most commits are like this, so they are counted and not listed. */
  | { ok: false; reason: string; routine: boolean };

/** What can be told of a commit without running anything. */
export async function testsOf(
  history: History,
  { parent, commit }: Candidate,
): Promise<CommitTests> {
  const changes = await history.changes(parent, commit);
  if (!changes.some(({ path }) => isSourcePath(path))) {
    return { ok: false, reason: "it changes no source", routine: true };
  }

  const paths: string[] = [];
  let inNewSource = false;

  for (const { path, status } of changes.filter((it) => it.status !== "deleted")) {
    if (isTestPath(path)) paths.push(path);
    else if (
      mayHoldInlineTests(path) &&
      (await changesInlineTests(history, parent, commit, path))
    ) {
      if (status === "added") inNewSource = true;
      else paths.push(path);
    }
  }

  if (inNewSource) {
    const reason = "it has tests inside a new source file, which another fix would not have";
    return { ok: false, reason, routine: false };
  }
  return paths.length > 0
    ? { ok: true, paths }
    : { ok: false, reason: "it adds or changes no test", routine: true };
}

async function changesInlineTests(
  history: History,
  parent: string,
  commit: string,
  path: string,
): Promise<boolean> {
  const before = await history.readFile(parent, path);
  const after = await history.readFile(commit, path);

  return (
    !!after &&
    (await splitInlineTests(path, before && decodeText(before), decodeText(after))) !== undefined
  );
}
