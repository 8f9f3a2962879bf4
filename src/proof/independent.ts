// Tests by an author who never saw the change: which are worth keeping, and what they say of it.
import type { KeptTest, Opinion, Selection } from "../domain/independent.js";
import type { TestStatus } from "../domain/ledger.js";
import type { FailureKind } from "../domain/test-output.js";
import { isTestPath } from "../ecosystems/test-path.js";
import { type Observation, observe } from "../project/command.js";
import { keepEnds } from "../text/truncate.js";
import { lines } from "../text/words.js";
import type { History } from "../workspace/workspace.js";
import { inFreshCheckout, NAME_EVERY_TEST } from "./bench.js";
import type { Verifier } from "./parts.js";

const OBJECTION_ROOM = 1200;

/** No solution of the task would mend these. */
const OWN_FAULTS: readonly FailureKind[] = ["syntax", "missing_dependency", "missing_command"];
const LACKS_CODE: readonly FailureKind[] = ["missing_code", "type"];

export interface TestFile {
  path: string;
  bytes: Buffer;
}

export interface Submission {
  check: string;
  files: readonly TestFile[];
}

/** One commit with the submitted files written over it. */
interface Trial {
  /** The tests that the command runs without those files. They are not the tester's. */
  others: ReadonlySet<string>;
  run(): Promise<Observation>;
}

/** All that counts of a tester's edits. */
export async function testFilesOf(
  history: History,
  base: string,
  tree: string,
): Promise<TestFile[]> {
  const files: TestFile[] = [];

  for (const path of (await history.changedPaths(base, tree)).filter(isTestPath)) {
    const bytes = await history.readFile(tree, path);
    if (bytes) files.push({ path, bytes });
  }
  return files;
}

/** Keeps the tests that twice fail on the base for want of a solution, or twice pass there. */
export async function selectTests(
  verifier: Verifier,
  base: string,
  submission: Submission,
): Promise<{ ok: true; selection: Selection } | { ok: false; lack: string }> {
  if (submission.files.length === 0) return { ok: false, lack: "The tester wrote no test file." };

  return inTrial(verifier, base, submission, true, async ({ others, run }) => {
    const first = await run();
    if (first.record.status === "timed_out") {
      return { ok: false, lack: "The tester's command timed out without the change." };
    }

    const selection = select(first, await run(), others);
    return selection.kept.length > 0 || selection.needsNewCode
      ? { ok: true, selection }
      : { ok: false, lack: "None of the tester's tests gave a usable result without the change." };
  });
}

function select(first: Observation, second: Observation, others: ReadonlySet<string>): Selection {
  const { diagnostics } = first.read;
  const { unloadable, entries } = first.ledger;
  const broken = new Set(
    diagnostics.filter(({ kind }) => OWN_FAULTS.includes(kind)).map(({ test }) => test),
  );
  const again = statusesOf(second);
  const kept: KeptTest[] = [];
  const dropped: string[] = [];

  for (const [name, status] of statusesOf(first)) {
    if (others.has(name)) continue;

    if (status === "skipped" || again.get(name) !== status || broken.has(name)) dropped.push(name);
    else kept.push({ name, guard: status === "passed" });
  }

  const needsNewCode =
    (unloadable.length > 0 || entries.length === 0) &&
    diagnostics.some(({ kind }) => LACKS_CODE.includes(kind));
  return { kept, dropped, needsNewCode };
}

/**
 * Runs the kept tests on the head's code, among the base's tests: the change's own could clash with
 * them or bend them. Only where that runs none of them does the head keep its tests.
 */
export async function runIndependentTests(
  verifier: Verifier,
  { base, head }: { base: string; head: string },
  suite: Submission & Selection,
): Promise<Opinion[]> {
  const { history } = verifier.workspace;
  const ownTests = (await history.changedPaths(base, head)).filter(isTestPath);
  const tree = await history.pick(head, base, ownTests);

  const hearOn = (commit: string): Promise<Hearing> =>
    inTrial(verifier, commit, suite, suite.needsNewCode, (trial) => hear(trial, suite));

  const { opinions, ran } = await hearOn(await history.commit(tree, [base], "Run tests"));
  return ran || ownTests.length === 0 ? opinions : (await hearOn(head)).opinions;
}

interface Hearing {
  opinions: Opinion[];
  ran: boolean;
}

async function hear({ others, run }: Trial, suite: Submission & Selection): Promise<Hearing> {
  const first = await run();
  const timedOut = first.record.status === "timed_out";
  const tests = [...suite.kept, ...(suite.needsNewCode ? newTests(first, others, suite) : [])];

  // A test that passes on a second try is no ground for holding a change back.
  const firstObjection = objectionsIn(first);
  const objects = tests.some(({ name }) => firstObjection(name));
  const objection = objects && !timedOut ? objectionsIn(await run()) : firstObjection;

  return {
    opinions: tests.map((it) => ({
      ...it,
      objection: firstObjection(it.name) && objection(it.name),
    })),
    ran: timedOut || first.ledger.entries.length > 0,
  };
}

/** The tests that could not load on the base. While they still cannot, their command stands in. */
function newTests(
  observed: Observation,
  others: ReadonlySet<string>,
  { kept, dropped, check }: Submission & Selection,
): KeptTest[] {
  const known = new Set([...others, ...dropped, ...kept.map(({ name }) => name)]);
  const names = [...statusesOf(observed)]
    .filter(([name, status]) => !known.has(name) && status !== "skipped")
    .map(([name]) => name);

  const unheard = names.length === 0 && observed.record.status !== "passed";
  return (unheard ? [check] : names).map((name) => ({ name, guard: false }));
}

/** Each objection holds only its own test's lines, since the fixer is shown it. */
function objectionsIn(observed: Observation): (name: string) => string | undefined {
  const { read, record, ledger } = observed;
  const statuses = statusesOf(observed);
  const passesUnnamed = record.status === "passed" && ledger.unnamed.passed > 0;

  const excerpts = (test: string | undefined): string =>
    keepEnds(
      lines(...read.diagnostics.filter((it) => it.test === test).map(({ excerpt }) => excerpt)),
      OBJECTION_ROOM,
    );

  return (name) => {
    const status = statuses.get(name);
    if (status === "passed" || (!status && passesUnnamed)) return undefined;
    if (status === "failed") return excerpts(name) || "It failed.";
    if (record.status === "timed_out") return "It did not finish in time.";

    return lines("It did not run.", !status && excerpts(undefined));
  };
}

/** Of tests that share a name, a failure stands for all. */
function statusesOf({ ledger }: Observation): Map<string, TestStatus> {
  const statuses = new Map<string, TestStatus>();

  for (const { name, result } of ledger.entries) {
    if (statuses.get(name) !== "failed") statuses.set(name, result);
  }
  return statuses;
}

function inTrial<Result>(
  verifier: Verifier,
  commit: string,
  { check, files }: Submission,
  findsOthers: boolean,
  work: (trial: Trial) => Promise<Result>,
): Promise<Result> {
  const options = { timeoutMs: verifier.config.proof.minutes * 60_000, preamble: NAME_EVERY_TEST };

  return inFreshCheckout(verifier, commit, async (checkout) => {
    async function run(): Promise<Observation> {
      for (const command of verifier.project.build) {
        const step = await observe(verifier, checkout, command, options);
        if (step.record.status !== "passed") return step;
      }
      return observe(verifier, checkout, check, options);
    }

    const others = new Set(findsOthers ? statusesOf(await run()).keys() : []);
    for (const { path, bytes } of files) await checkout.files.write(path, bytes);

    return work({ others, run });
  });
}
