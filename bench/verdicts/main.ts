// Has Forge judge real fixes, and wrong changes made from them. See docs/evidence.md.
import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { parseWorkSettings } from "../../src/config/operator.js";
import { prepareMachine } from "../../src/project/machine.js";
import { lines } from "../../src/text/words.js";
import { createWorkspaces, type Workspaces } from "../../src/workspace/open.js";
import { wholeNumber } from "../support/options.js";
import { report } from "../support/results.js";
import { scratchDir } from "../support/scratch.js";
import { type OpenProject, openProject } from "./projects.js";
import type { Fix } from "./repository.js";
import { appendRow, type Row, readRows } from "./rows.js";
import { details, measures, progress } from "./summary.js";
import { tryFix } from "./trial.js";
import { WAYS } from "./variants.js";

const USAGE = `Usage: npm run bench -- verdicts [OPTION...] REPOSITORY...
  --count N        fixes for each repository (10)
  --from REV       the newest commit to look at (HEAD)
  --match REGEX    what a commit's message must match, such as "fix|bug"
  --breaks N       hidden breaks for each fix, taking the ways in turn (${Object.keys(WAYS).length})
  --no-ops N       a no-op for every Nth fix; every other one has loosened assertions (1)
  --way NAME       only this way; may be repeated: ${Object.keys(WAYS).join(", ")}
  --held-out NAME  report this repository apart; may be repeated
  --results FILE   add to this file, and leave out the commits that it has
  --data DIR       keep the dependency cache here
  --seconds N      start no commit after this time`;

function refuse(problem: string): never {
  console.error(`${problem}\n${USAGE}`);
  process.exit(2);
}

const { values, positionals: paths } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: "string", default: "10" },
    from: { type: "string", default: "HEAD" },
    match: { type: "string", default: "" },
    breaks: { type: "string", default: String(Object.keys(WAYS).length) },
    "no-ops": { type: "string", default: "1" },
    way: { type: "string", multiple: true, default: Object.keys(WAYS) },
    "held-out": { type: "string", multiple: true, default: [] },
    results: { type: "string" },
    data: { type: "string" },
    seconds: { type: "string" },
  },
});

const count = wholeNumber("--count", values.count, 1);
const breaks = wholeNumber("--breaks", values.breaks, 0);
const noOps = wholeNumber("--no-ops", values["no-ops"], 1);
const seconds = values.seconds ? wholeNumber("--seconds", values.seconds, 1) : Infinity;
const file = values.results ?? join(scratchDir(), "results.jsonl");

if (paths.length === 0 && !existsSync(file)) refuse("Name a repository, or a file of results.");
for (const path of paths) if (!existsSync(path)) refuse(`There is no folder ${path}.`);
for (const way of values.way) if (!(way in WAYS)) refuse(`There is no way "${way}".`);

async function openWorkspaces(): Promise<Workspaces> {
  const dataDir = resolve(values.data ?? scratchDir());
  const settings = { ...parseWorkSettings(process.env), dataDir };

  return createWorkspaces({ dataDir, sandbox: await prepareMachine(settings, process.env) });
}

async function measureProject(workspaces: Workspaces, path: string): Promise<void> {
  const name = basename(resolve(path), ".git");
  const project = await openProject(workspaces, name, path);

  try {
    for (const fix of project.repository.fixes(values.from, new RegExp(values.match, "i"))) {
      const done = readRows(file).filter((row) => row.project === name);
      if (done.filter(({ unfit }) => !unfit).length >= count || process.uptime() > seconds) return;
      if (done.some(({ commit }) => commit === fix.commit)) continue;

      const { commit, subject } = fix;
      const row = { project: name, commit, subject, ...(await measureFix(project, fix, done)) };
      appendRow(file, row);
      console.log(progress(row));
    }
  } finally {
    await project.dispose();
  }
}

async function measureFix(project: OpenProject, fix: Fix, done: Row[]): ReturnType<typeof tryFix> {
  const ready = await project.prepare(fix);
  if (!ready.ok) {
    return { unfit: lines("set-up fails", ready.detail, ready.log?.output), changes: [] };
  }

  // The ways that this project has seen least come first, and then those that all have seen least.
  const uses = (rows: Row[], way: string): number =>
    rows.flatMap(({ changes }) => changes).filter((it) => it.kind === "break" && it.way === way)
      .length;
  const all = readRows(file);
  const ways = values.way.toSorted(
    (one, other) => uses(done, one) - uses(done, other) || uses(all, one) - uses(all, other),
  );

  const turn = done.filter(({ unfit }) => !unfit).length / noOps;
  const noOp = Number.isInteger(turn) ? (turn % 2 === 0 ? "plain" : "loosened") : undefined;
  return tryFix({ repository: project.repository, fix, parts: ready.parts, ways, breaks, noOp });
}

if (paths.length > 0) {
  const workspaces = await openWorkspaces();
  for (const path of paths) await measureProject(workspaces, path);
}

const rows = readRows(file);
const heldOut = rows.filter(({ project }) => values["held-out"].includes(project));
const others = rows.filter((row) => !heldOut.includes(row));

console.log(`\n${details(rows)}`);
report([
  ...measures(others, heldOut.length > 0 ? "Tuning" : "All"),
  ...measures(heldOut, "Held out"),
]);
