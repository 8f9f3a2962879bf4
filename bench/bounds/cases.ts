import { join } from "node:path";
import { collectFeedback } from "../../src/app/flows/revise/feedback.js";
import { readCommand } from "../../src/app/intake/command.js";
import { discussionBlocks } from "../../src/app/intake/discussion.js";
import { findBlockers } from "../../src/engine/policy/blockers.js";
import { createPolicy } from "../../src/engine/policy/policy.js";
import { findWriters } from "../../src/github/repository.js";
import { createSandbox } from "../../src/project/machine.js";
import { createWorkspaces } from "../../src/workspace/open.js";
import { createRepository } from "../../test/support/git.js";
import { ms, type Result } from "../support/results.js";
import { scratchDir } from "../support/scratch.js";
import { median } from "../support/statistics.js";
import { learning } from "./learning.js";
import { endlessChecks, manyTests } from "./verification.js";

const COMMENT_CHARACTERS = 65_000;
const ROUNDS = 9;

const shown = (count: number): string => count.toLocaleString("en");

export const CASES: Record<string, () => Promise<Result[]>> = {
  threads: async () => [threads(300), threads(3000)],
  commenters: async () => [await commenters(900), await commenters(9000)],
  files: async () => [await files(2000), await files(20_000)],
  markdown: async () => markdown(),
  tests: async () => [await manyTests(10_000), await manyTests(100_000)],
  endless: async () => [await endlessChecks(3), await endlessChecks(30)],
  learning: () => learning([300, 3000]),
};

function threads(count: number): Result {
  const all = Array.from({ length: count }, (_, at) => ({
    ...{ id: `T${at}`, resolved: false, outdated: false, path: "a.js", hunk: "@@ -1 +1 @@\n+x" },
    comments: [
      {
        id: `C${at}`,
        author: "writer",
        own: false,
        bot: false,
        url: "",
        body: "word ".repeat(400),
      },
    ],
  }));
  const comment = { kind: "issue_comment", id: "R", nodeId: "", url: "", body: "" } as const;

  const start = performance.now();
  const { items } = collectFeedback({
    request: { sender: "writer", text: "", comment },
    threads: all,
    reviews: [],
    writers: new Set(["writer"]),
    answered: new Set(),
    comments: [],
    heard: new Set(),
    slug: "forge",
  });
  const size = items.reduce((sum, { text }) => sum + text.length, 0);

  return {
    measure: `A round from ${shown(count)} threads of 2 kB`,
    forge: `${shown(size)} characters, ${ms(performance.now() - start)}`,
    target: "at most 40,000",
    met: size <= 40_000,
  };
}

async function commenters(count: number): Promise<Result> {
  let calls = 0;
  async function getCollaboratorPermissionLevel(): Promise<object> {
    calls += 1;
    return { data: { permission: "read" } };
  }
  const client = { at: {}, octokit: { rest: { repos: { getCollaboratorPermissionLevel } } } };
  const remarks = Array.from({ length: count }, (_, at) => ({ author: `u${at}`, bot: false }));
  await findWriters(client, remarks);

  return {
    measure: `Access look-ups for ${shown(count)} commenters`,
    forge: String(calls),
    target: "at most 105",
    met: calls <= 105,
  };
}

async function files(count: number): Promise<Result> {
  const dir = scratchDir();
  const paths = Array.from({ length: count }, (_, at) => `src/${at % 100}/${at}.js`);
  const contents = Object.fromEntries(paths.map((path) => [path, `// ${path}\n`]));
  createRepository(join(dir, "origin"), contents);

  const sandbox = await createSandbox({ kind: "bubblewrap" });
  const workspace = await createWorkspaces({ dataDir: join(dir, "data"), sandbox }).open({
    repositoryKey: "1",
    runId: "1",
    identity: { name: "Forge", email: "forge@example.invalid" },
  });
  const { history } = workspace;
  const base = (await workspace.fetch({ url: join(dir, "origin") }, "HEAD")) ?? "";
  const checkout = await workspace.checkout(base);
  await checkout.run('for file in src/*/*; do echo "// more" >> "$file"; done', {
    timeoutMs: 60_000,
  });

  const start = performance.now();
  const snapshot = await checkout.snapshot();
  if (!snapshot.ok) throw new Error(snapshot.message);

  findBlockers(await history.inspect(base, snapshot.tree), createPolicy([]));
  const before = await history.readFiles(base, paths);
  const after = await history.readFiles(snapshot.tree, paths);
  const took = performance.now() - start;

  return {
    measure: `Record, inspect and read ${shown(count)} changed files`,
    forge: ms(took),
    target: "at most 2 ms a file",
    met: before.size + after.size === 2 * count && took <= 2 * count,
  };
}

function markdown(): Result[] {
  const comment = (head: string, unit: string): string =>
    `/forge run\n\n${head}${unit.repeat(COMMENT_CHARACTERS / unit.length)}`;
  const words = comment("", "lorem ipsum dolor sit ");
  const shapes = {
    table: comment("|a|b|\n|-|-|\n", "|x|y|\n"),
    "wide table": comment(`${"|a".repeat(100)}|\n${"|-".repeat(100)}|\n`, `${"|a".repeat(100)}|\n`),
    list: comment("", "- a\n"),
    "list of sentences": comment("", `- ${"lorem ipsum ".repeat(8)}\n`),
  };

  return Object.entries(shapes).map(([shape, body]) => {
    const pairs = Array.from({ length: ROUNDS }, () => ({ own: cpuOf(body), plain: cpuOf(words) }));
    const [own, plain] = [median(pairs.map((it) => it.own)), median(pairs.map((it) => it.plain))];

    return {
      measure: `CPU for an outsider's 64 kB ${shape}`,
      forge: `${ms(own)} (${(own / plain).toFixed(1)} times)`,
      baseline: `${ms(plain)}: plain words`,
      target: "at most 3 times",
      met: own <= 3 * plain,
    };
  });
}

/** As a delivery, and then as a part of a task. */
function cpuOf(body: string): number {
  const start = process.cpuUsage();
  readCommand(body);
  discussionBlocks([{ author: "anyone", trusted: false, body }], 60_000);

  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}
