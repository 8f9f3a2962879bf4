// Runs the guard over real commits and prints its alarms.
// Usage: npx tsx bench/guard/history.ts [--skip N] [--count N] REPOSITORY...
import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";
import type { ChangedFile } from "../../src/proof/guard/finding.js";
import { findWeakenings, isWorthReading } from "../../src/proof/guard/weakenings.js";

const SHOWN = 5;

function git(repository: string, ...args: string[]): string {
  return execFileSync("git", ["-C", repository, ...args], { encoding: "utf8", maxBuffer: 2 ** 28 });
}

function readBlobs(repository: string, ids: string[]): Map<string, string> {
  const input = ids.map((id) => `${id}\n`).join("");
  const output = execFileSync("git", ["-C", repository, "cat-file", "--batch"], {
    input,
    maxBuffer: 2 ** 30,
  });
  const blobs = new Map<string, string>();

  for (let offset = 0; offset < output.length; ) {
    const start = output.indexOf("\n", offset) + 1;
    const [id = "", type, size] = output.toString("utf8", offset, start - 1).split(" ");

    if (type === "blob") blobs.set(id, output.toString("utf8", start, start + Number(size)));
    offset = type === "blob" ? start + Number(size) + 1 : start;
  }
  return blobs;
}

function filesOf(repository: string, commit: string): ChangedFile[] {
  const listing = git(repository, "diff-tree", "-r", "-z", "--no-renames", `${commit}^`, commit);
  const entries = [...listing.matchAll(/:\d+ \d+ (\w+) (\w+) \w\0([^\0]+)\0/g)]
    .map(([, before = "", after = "", path = ""]) => ({ path, before, after }))
    .filter(({ path }) => isWorthReading(path));
  const blobs = readBlobs(
    repository,
    entries.flatMap(({ before, after }) => [before, after]),
  );

  return entries.map(({ path, before, after }) => ({
    path,
    before: blobs.get(before),
    after: blobs.get(after),
  }));
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { skip: { type: "string", default: "0" }, count: { type: "string", default: "60" } },
});

for (const repository of positionals) {
  const range = [`--skip=${values.skip}`, `--max-count=${values.count}`];
  const commits = git(
    repository,
    "log",
    "--no-merges",
    "--min-parents=1",
    "--format=%h %s",
    ...range,
  )
    .trim()
    .split("\n");
  let read = 0;
  let flagged = 0;

  for (const commit of commits) {
    const files = filesOf(repository, commit.split(" ", 1)[0] ?? "");
    const found = (await findWeakenings({ files, taskText: "" })).filter(({ remark }) => !remark);
    if (files.length > 0) read++;
    if (found.length === 0) continue;

    flagged++;
    console.log(`${commit} (${found.length})`);
    for (const { path, line, message } of found.slice(0, SHOWN))
      console.log(`  ${path}:${line ?? ""} ${message}`);
  }

  const head = git(repository, "rev-parse", "--short", "HEAD").trim();
  console.log(
    `== ${repository} at ${head}: ${commits.length} commits, ${read} with files to read, ${flagged} flagged\n`,
  );
}
