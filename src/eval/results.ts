// The result file: what has been measured, and under which settings.
import { createHash } from "node:crypto";
import { z } from "zod";
import { UserError } from "../domain/errors.js";
import { spendingSchema } from "../domain/outcome.js";
import { shortSha } from "../text/words.js";
import { parseJsonFile } from "./json-file.js";

const VERSION = 1;

const aboutSchema = z.object({ commit: z.string(), title: z.string() });

const taskResultSchema = aboutSchema.extend({
  /** Of the text that the agent was given. */
  textDigest: z.string(),
  solved: z.boolean(),
  /** What Forge itself said. `proven`: of every criterion that the task's text gave it. */
  verdict: z.enum(["proven", "verified", "not verified", "no change"]),
  /** Whether Forge offered the change as finished and verified, as `forge run` does by exit 0. */
  verified: z.boolean(),
  /** Why the run ended before its work did. */
  stopped: z.string().optional(),
  /** The commit's tests that fail on its parent. */
  failingBefore: z.array(z.string()),
  /** What passes with the real fix and not with Forge's. */
  failingAfter: z.array(z.string()),
  /** The tests do not load on the parent, so a fix must use the very names that they use. */
  needsNewNames: z.boolean(),
  /** A folder in which set-up installed a release of the project itself. */
  ownRelease: z.string().optional(),
  /** How many lessons were old enough for this task. */
  lessons: z.number().optional(),
  /** Sub-agents' steps and tokens included. */
  spent: spendingSchema,
  /** From the result file's folder. */
  files: z.object({ trace: z.string(), diff: z.string(), report: z.string() }),
});
export type TaskResult = z.infer<typeof taskResultSchema>;

const setAsideSchema = aboutSchema.extend({
  reason: z.string(),
  /** Of the command that failed, if one did. */
  output: z.string().optional(),
});
export type SetAside = z.infer<typeof setAsideSchema>;

const resultsSchema = z.object({
  version: z.literal(VERSION, "This version of Forge cannot read it."),
  /** By the names that people know them by. Results under other settings do not add up. */
  settings: z.record(z.string(), z.string()),
  tasks: z.array(taskResultSchema),
  /** Something other than the agent's work failed. They are tried again. */
  notJudged: z.array(setAsideSchema),
  /** Commits that change source and tests, and still make no task. */
  passedOver: z.array(setAsideSchema),
});
export type Results = z.infer<typeof resultsSchema>;
export type Settings = Results["settings"];

export type Entry =
  { list: "tasks"; value: TaskResult } | { list: "notJudged" | "passedOver"; value: SetAside };

export function emptyResults(settings: Settings): Results {
  return { version: VERSION, settings, tasks: [], notJudged: [], passedOver: [] };
}

export function parseResults(name: string, text: string): Results {
  return parseJsonFile(`${name} is not a result file of forge eval`, text, resultsSchema);
}

/** A commit is in one list at a time. */
export function withEntry(results: Results, entry: Entry): Results {
  const others = <Item extends { commit: string }>(items: Item[]): Item[] =>
    items.filter(({ commit }) => commit !== entry.value.commit);
  const next = {
    ...results,
    tasks: others(results.tasks),
    notJudged: others(results.notJudged),
    passedOver: others(results.passedOver),
  };

  if (entry.list === "tasks") next.tasks.push(entry.value);
  else next[entry.list].push(entry.value);
  return next;
}

export function settingsThatDiffer(
  one: Settings,
  other: Settings,
): { name: string; one: string; other: string }[] {
  return Object.keys({ ...one, ...other })
    .filter((name) => one[name] !== other[name])
    .map((name) => ({ name, one: one[name] ?? "not set", other: other[name] ?? "not set" }));
}

/** Refuses to go on under other settings, or with another text for a task that is done. */
export function resumeFrom(
  name: string,
  earlier: Results,
  settings: Settings,
  texts: readonly { commit: string; text: string }[],
): Results {
  const done = new Map(earlier.tasks.map(({ commit, textDigest }) => [commit, textDigest]));
  const differences = [
    ...settingsThatDiffer(earlier.settings, settings).map(
      (it) => `${it.name} was ${it.one}, and is now ${it.other}`,
    ),
    ...texts
      .filter(({ commit, text }) => done.has(commit) && done.get(commit) !== digestOf(text))
      .map(({ commit }) => `the text of ${shortSha(commit)} has changed`),
  ];
  if (differences.length === 0) return earlier;

  // Nothing has been measured yet, so mending the settings that broke set-up loses nothing.
  if (done.size === 0) return emptyResults(settings);

  throw new UserError(
    `Cannot resume ${name}: ${differences.join("; ")}. Name a new file with --out.`,
  );
}

export function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}
