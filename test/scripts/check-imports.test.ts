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
    "cli/main.ts": importing("../webhooks/app.js") + importing("node:fs"),
    "webhooks/app.ts": importing("probot") + importing("@octokit/webhooks"),
    "store/embedded/open.ts": importing("../../core/task.js") + importing("drizzle-orm/pglite"),
    "core/task.ts": `${importing("node:crypto")}// import { x } from "../cli/main.js";\n`,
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
  expect(violations({ "core/task.ts": source })).toEqual([
    "core/task.ts imports ../store/runs.js: store/ is in a layer above core/.",
  ]);
});

test.each([
  ["webhooks", "@octokit/rest", "only github/ may"],
  ["cli", "probot", "only github/ and webhooks/ may"],
  ["agent", "openai/streaming", "only model/ may"],
  ["dashboard", "drizzle-orm", "only store/ may"],
  ["core", "node:fs/promises", "core/ does no I/O"],
  ["intake", "net", "intake/ does no I/O"],
  ["report", "node:child_process", "report/ does no I/O"],
  ["utils", "zod", "utils/ has no layer"],
  ["cli", "../../test/support/git.js", "../ has no layer"],
])("%s/ may not import %s", (folder, specifier, reason) => {
  expect(violations({ [`${folder}/a.ts`]: importing(specifier) })).toEqual([
    expect.stringContaining(reason),
  ]);
});

test("a cycle between folders fails the command, also when no files form one", () => {
  const dir = sourceFolder({
    "agent/a.ts": importing("../tools/b.js"),
    "tools/c.ts": importing("../changes/d.js"),
    "changes/e.ts": importing("../agent/f.js"),
  });

  const args = ["--import", "tsx", "scripts/check-imports.ts", dir];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });

  expect(status).toBe(1);
  expect(stderr).toMatch(/cycle: agent\/a.ts .*, and tools\/c.ts .*, and changes\/e.ts/);
});
