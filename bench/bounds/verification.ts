// A verification that has a great many tests, and one whose checks never end.
import { join } from "node:path";
import { configAt } from "../../src/cli/local/input.js";
import type { Evidence } from "../../src/domain/evidence.js";
import { createSandbox } from "../../src/project/machine.js";
import { prepareParts } from "../../src/proof/parts.js";
import { verify } from "../../src/proof/verify.js";
import { createWorkspaces } from "../../src/workspace/open.js";
import { commitFiles, createRepository } from "../../test/support/git.js";
import { ms, type Result } from "../support/results.js";
import { scratchDir } from "../support/scratch.js";

const BUDGET_MS = 5000;
const MOST_LATE_MS = 2000;

/** Prints what Node's runner would, far sooner. With `lost`, one test in the middle is left out. */
const suiteOf = (count: number, lost: boolean): string => `
  const lines = ["TAP version 13"];
  const ids = [...Array(${count}).keys()].filter((id) => ${!lost} || id !== ${count / 2});
  for (const [at, id] of ids.entries())
    lines.push("# Subtest: case " + id, "ok " + (at + 1) + " - case " + id, "  ---", "  duration_ms: 1", "  ...");
  lines.push("1.." + ids.length, "# tests " + ids.length, "# pass " + ids.length, "# fail 0");
  console.log(lines.join("\\n"));`;

export async function manyTests(count: number): Promise<Result> {
  const { evidence, took } = await timed(
    ["node suite.js"],
    { "suite.js": suiteOf(count, false) },
    { "suite.js": suiteOf(count, true) },
  );
  const isFound = JSON.stringify(evidence.findings).includes(`case ${count / 2}`);

  return {
    measure: `Find the one test that is lost, of ${count.toLocaleString("en")}`,
    forge: ms(took),
    target: "found",
    met: isFound && evidence.verdict === "not_verified",
  };
}

export async function endlessChecks(count: number): Promise<Result> {
  const checks = Array.from({ length: count }, (_, at) => `yes still waiting for ${at}`);
  const { evidence, took } = await timed(checks, {}, { "a.js": "" }, BUDGET_MS);

  return {
    measure: `Past a budget of 5 s, with ${count} checks that print without end`,
    forge: ms(took - BUDGET_MS),
    target: "at most 2 s",
    met: evidence.verdict === "not_verified" && took - BUDGET_MS <= MOST_LATE_MS,
  };
}

async function timed(
  checks: readonly string[],
  files: Record<string, string>,
  change: Record<string, string>,
  budgetMs?: number,
): Promise<{ evidence: Evidence; took: number }> {
  const dir = scratchDir();
  const url = join(dir, "origin");
  const settings = JSON.stringify({ setup: [], checks });
  const base = createRepository(url, { ".github/forge.yml": settings, ...files });
  const head = commitFiles(url, change);

  const sandbox = await createSandbox({ kind: "bubblewrap" });
  const workspace = await createWorkspaces({ dataDir: join(dir, "data"), sandbox }).open({
    repositoryKey: "1",
    runId: "1",
    identity: { name: "Forge", email: "forge@example.invalid" },
  });
  await workspace.fetch({ url }, "HEAD");

  const ready = await prepareParts({
    workspace,
    commit: base,
    config: await configAt(workspace.history, base),
    redact: (text) => text,
    signal: new AbortController().signal,
  });
  if (!ready.ok) throw new Error(ready.detail);

  const start = Date.now();
  const deadline = budgetMs && start + budgetMs;
  const evidence = await verify({ base, head, claims: [], deadline }, ready.parts);
  return { evidence, took: Date.now() - start };
}
