import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { readImports } from "../../scripts/imports.js";
import { findViolations } from "../../scripts/layers.js";
import { writeFiles } from "../support/git.js";
import { tempDir } from "../support/temp.js";

function sourceFolder(files) {
  const dir = tempDir();
  writeFiles(dir, files);
  return dir;
}

const violations = (files) => findViolations(readImports(sourceFolder(files)));
const importing = (specifier) => `import { thing } from "${specifier}";\n`;

test("imports that point down or sideways, and libraries in their own folders, pass", () => {
  const files = {
    "cli/main.ts": importing("../server/app.js") + importing("node:fs"),
    "server/app.ts": importing("probot") + importing("@octokit/webhooks"),
    "store/embedded/open.ts": importing("../../domain/task.js") + importing("drizzle-orm/pglite"),
    "domain/task.ts": `${importing("node:crypto")}// import { x } from "../cli/main.js";\n`,
  };

  expect(violations(files)).toEqual([]);
});

test.each([
  'import type { Run } from "../store/runs.js";',
  'import {\n  getRun,\n  type Run,\n} from "../store/runs.js";',
  'import * as runs from "../store/runs.js";',
  'import "../store/runs.js";',
  'export { getRun } from "../store/runs.js";',
  'const runs = await import("../store/runs.js");',
])("an upward import is found when written as %j", (source) => {
  expect(violations({ "domain/task.ts": source })).toEqual([
    "domain/task.ts imports ../store/runs.js: store/ is in a layer above domain/.",
  ]);
});

test.each([
  ["server", "@octokit/rest", "only github/ may"],
  ["cli", "probot", "only github/ and server/ may"],
  ["agent", "openai/streaming", "only model/ may"],
  ["server", "drizzle-orm", "only store/ may"],
  ["domain", "node:fs/promises", "domain/ does no I/O"],
  ["app/intake", "net", "intake/ does no I/O"],
  ["app/report", "node:child_process", "report/ does no I/O"],
  ["utils", "zod", "utils/ has no layer"],
  ["cli", "../../test/support/git.js", "../ has no layer"],
])("%s/ may not import %s", (folder, specifier, reason) => {
  expect(violations({ [`${folder}/a.ts`]: importing(specifier) })).toEqual([
    expect.stringContaining(reason),
  ]);
});

test("files that import each other's types form a circle", () => {
  const files = {
    "agent/a.ts": 'import type { B } from "./b.js";',
    "agent/b.ts": importing("./a.js"),
  };

  expect(violations(files)).toEqual([
    "Files form a circle: agent/a.ts imports ./b.js, and agent/b.ts imports ./a.js.",
  ]);
});

test("a folder and its subfolder form a circle, also when no files do", () => {
  const files = { "app/a.ts": importing("./flows/b.js"), "app/flows/c.ts": importing("../d.js") };

  expect(violations(files)).toEqual([expect.stringMatching(/^Folders form a circle: app\/a.ts/)]);
});

test("a migration may import nothing", () => {
  expect(violations({ "store/migrations/001-initial.ts": importing("./more.js") })).toEqual([
    expect.stringContaining("a migration is frozen"),
  ]);
});

test("a circle between two folders of one layer fails the command", () => {
  const dir = sourceFolder({
    "agent/tools/a.ts": importing("../../memory/b.js"),
    "memory/c.ts": importing("../agent/d.js"),
  });

  const args = ["--import", "tsx", "scripts/check-imports.ts", dir];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });

  expect(status).toBe(1);
  expect(stderr).toMatch(/circle: agent\/tools\/a.ts .*, and memory\/c.ts/);
});

test.each([
  ["proof", "../domain/recorder.js"],
  ["proof", "../domain/run-state.js"],
  ["project", "../domain/events.js"],
  ["project", "../store/log/file-log.js"],
])("%s/ may not import %s, which belongs to a run", (folder, specifier) => {
  const source = importing(specifier) + importing("../domain/evidence.js");

  expect(violations({ [`${folder}/a.ts`]: source })).toEqual([
    `${folder}/a.ts imports ${specifier}: ${folder}/ knows no run, log, task or model.`,
  ]);
});
