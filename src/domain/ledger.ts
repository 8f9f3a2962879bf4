// The tests that one command ran, one by one.
import { gunzipSync, gzipSync } from "node:zlib";
import { z } from "zod";

export const testStatusSchema = z.enum(["passed", "failed", "skipped"]);
export type TestStatus = z.infer<typeof testStatusSchema>;
export type Counts = Record<TestStatus, number>;

/** A ledger that would hold more has the problem `too_large`. */
export const MAX_ENTRIES = 250_000;

export interface LedgerEntry {
  /** Unique in its ledger, and the same in every run: the file, the name and the occurrence. */
  id: string;
  /** From the repository's root. Absent unless the runner tells it for passing tests too. */
  file?: string;
  /** In full, as the runner's log has it. This is what `CommandRecord.failingTests` stores. */
  name: string;
  /** 1, and counting up where one file has several tests of one name. */
  occurrence: number;
  result: TestStatus;
}

export type ReportedTest = Pick<LedgerEntry, "file" | "name" | "result">;

const problemSchema = z.object({
  /**
   * `unfinished`: a runner started and never got to its end. `stopped_early`: it ended in good
   * order but left tests out, as when told to stop at the first failure. What it names is true.
   */
  kind: z.enum([
    "unfinished",
    "stopped_early",
    "too_large",
    "stale_report",
    "missing_report",
    "malformed_report",
  ]),
  /** A clause for people, such as "reports/unit.xml is not well-formed XML". */
  message: z.string(),
});
export type LedgerProblem = z.infer<typeof problemSchema>;

const summarySchema = z.object({
  /** `report` if any test comes from a structured report. `none`: no runner was recognised. */
  source: z.enum(["report", "output", "none"]),
  runners: z.array(z.string()),
  /** Tests that a runner only counted. */
  unnamed: z.object({ passed: z.number(), failed: z.number(), skipped: z.number() }),
  /** Test files or packages that could not be loaded or compiled, so that their tests never ran. */
  unloadable: z.array(z.string()),
  /** What the command did about each pattern of forge.yml's `reports`. See `unwrittenReports`. */
  reports: z.array(z.object({ glob: z.string(), state: z.enum(["written", "stale", "missing"]) })),
  /** Why the ledger is no full account. With any, the absence of a failure shows nothing. */
  problems: z.array(problemSchema),
});

export interface Ledger extends z.infer<typeof summarySchema> {
  entries: LedgerEntry[];
}

/** Gives each test its occurrence and its id. */
export function entriesOf(tests: readonly ReportedTest[]): LedgerEntry[] {
  const seen = new Map<string, number>();

  return tests.map(({ file, name, result }) => {
    const title = titleOf(file, name);
    const occurrence = (seen.get(title) ?? 0) + 1;
    seen.set(title, occurrence);

    const id = occurrence === 1 ? title : `${title} (occurrence ${occurrence})`;
    return { id, ...(file && { file }), name, occurrence, result };
  });
}

/** Many runners start a name with its file, as seen from the folder that they ran in. */
function titleOf(file: string | undefined, name: string): string {
  if (!file) return name;

  const [start = ""] = name.split(/ > |::/, 1);
  const startsWithFile = file === start || file.endsWith(`/${start}`);
  return startsWithFile ? file + name.slice(start.length) : `${file} > ${name}`;
}

export function entriesThat(result: TestStatus, { entries }: Ledger): LedgerEntry[] {
  return entries.filter((entry) => entry.result === result);
}

/** Named and unnamed tests together. */
export function countsOf({ entries, unnamed }: Pick<Ledger, "entries" | "unnamed">): Counts {
  const counts = { ...unnamed };
  for (const { result } of entries) counts[result] += 1;
  return counts;
}

/** False where passing tests are only counted, or no runner was recognised. */
export function namesEveryTest({ source, entries, unnamed }: Ledger): boolean {
  // Some runners neither name nor count the tests that pass.
  const listsPasses = source === "report" || entries.some(({ result }) => result === "passed");
  return listsPasses && unnamed.passed + unnamed.failed === 0;
}

export function hasFailure(ledger: Ledger): boolean {
  return countsOf(ledger).failed > 0 || ledger.unloadable.length > 0;
}

/** Each list holds the later ledger's entries, but for `lost`. */
export interface LedgerChanges {
  /** Fail now, and did not before: they passed, were skipped or did not exist. */
  broken: LedgerEntry[];
  stillFailing: LedgerEntry[];
  /** Failed, and pass now. */
  mended: LedgerEntry[];
  stillPassing: LedgerEntry[];
  /** Pass now, and were skipped or not named before. */
  added: LedgerEntry[];
  /** Passed, and are skipped now. */
  skipped: LedgerEntry[];
  /** Passed, and are not named now. Unless `after` names every test, they may still have passed. */
  lost: LedgerEntry[];
}

export function compareLedgers(before: Ledger, after: Ledger): LedgerChanges {
  const was = new Map(before.entries.map(({ id, result }) => [id, result]));
  const present = new Set(after.entries.map(({ id }) => id));

  function went(from: (TestStatus | undefined)[], to: TestStatus): LedgerEntry[] {
    return entriesThat(to, after).filter(({ id }) => from.includes(was.get(id)));
  }

  return {
    broken: went(["passed", "skipped", undefined], "failed"),
    stillFailing: went(["failed"], "failed"),
    mended: went(["failed"], "passed"),
    stillPassing: went(["passed"], "passed"),
    added: went(["skipped", undefined], "passed"),
    skipped: went(["passed"], "skipped"),
    lost: entriesThat("passed", before).filter(({ id }) => !present.has(id)),
  };
}

/**
 * The patterns of `reports` that no check wrote a file for. One ledger cannot tell, since a linter
 * writes none: pass those of all the checks of one commit.
 */
export function unwrittenReports(ledgers: readonly Ledger[]): LedgerProblem[] {
  const all = ledgers.flatMap(({ reports }) => reports);

  return [...new Set(all.map(({ glob }) => glob))].flatMap((glob): LedgerProblem[] => {
    const states = all.filter((it) => it.glob === glob).map(({ state }) => state);
    if (states.includes("written")) return [];

    return states.includes("stale")
      ? [{ kind: "stale_report", message: `the report at ${glob} is older than the checks` }]
      : [{ kind: "missing_report", message: `no check wrote a report at ${glob}` }];
  });
}

const storedSchema = summarySchema.extend({
  version: z.literal(1),
  tests: z.array(z.tuple([z.string(), z.string(), testStatusSchema])),
});

/** Gzipped JSON, for an attachment or a cache file. */
export function packLedger({ entries, ...summary }: Ledger): Buffer {
  const tests = entries.map(({ file = "", name, result }) => [file, name, result]);
  return gzipSync(JSON.stringify({ version: 1, ...summary, tests }));
}

/** Undefined for bytes that are no ledger, such as a cache file that was cut short. */
export function unpackLedger(bytes: Uint8Array): Ledger | undefined {
  try {
    const stored = storedSchema.parse(JSON.parse(gunzipSync(bytes).toString()));
    const tests = stored.tests.map(([file, name, result]) => ({ file, name, result }));
    return { ...summarySchema.parse(stored), entries: entriesOf(tests) };
  } catch {
    return undefined;
  }
}
