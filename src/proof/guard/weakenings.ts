import { createHash } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isAskedFor, requestsIn } from "./asked-for.js";
import { languageOf } from "./code.js";
import { compareTests } from "./compare-tests.js";
import { findLoosenedConfig, isConfig } from "./config.js";
import type { Renames } from "./difference.js";
import type { ChangedFile, Sign, WeakeningKind } from "./finding.js";
import { findRewrites, isRecorded } from "./recorded.js";
import { findNewSuppressions } from "./suppressions.js";
import { findUnread, isParsed, isTestCode, type ReadFile } from "./unread.js";
import { readVersion, type Version } from "./version.js";

export interface Weakening {
  /** The same while the same thing is done to the same test, whatever its line or its wording. */
  id: string;
  kind: WeakeningKind;
  /** Worth knowing, and takes nothing away. Any other finding is an alarm. */
  remark: boolean;
  path: string;
  /** In the new text, or in the old one for something that is gone. 1 for a whole file. */
  line: number;
  /** The name that the test had, or the setting's, if the finding is about one. */
  subject?: string;
  /** One sentence that says what was seen. It quotes the repository, so it is untrusted text. */
  message: string;
  /** The task's text itself asks for this very change. */
  expected: boolean;
}

/** This module, for a thread to load. */
export const GUARD = import.meta.url;

const READING_LIMIT_MS = 60_000;
const NOT_OURS = /(?:^|\/)(?:node_modules|vendor|dist)\/|\.min\.js$/;

export function isWorthReading(path: string): boolean {
  return (
    !NOT_OURS.test(path) &&
    (languageOf(path) !== undefined || isTestCode(path) || isConfig(path) || isRecorded(path))
  );
}

/**
 * The ways in which a change makes the project's checks easier to pass.
 * A renamed file is given as one that was deleted and one that is new.
 */
export async function findWeakenings(change: {
  files: ChangedFile[];
  taskText: string;
}): Promise<Weakening[]> {
  const files = change.files.filter(
    ({ path, before, after }) => before !== after && isWorthReading(path),
  );
  const read = await readFiles(files.filter(({ path }) => !isRecorded(path)));

  // Against a version that could not be read, every test would seem to be gone.
  const parsed = read.filter(isParsed);
  const before = parsed.flatMap(({ old }) => old ?? []);
  const after = parsed.flatMap(({ current }) => current ?? []);
  const tests = (versions: Version[]) => versions.flatMap((each) => each.tests);
  const suppressions = (versions: Version[]) => versions.flatMap((each) => each.suppressions);

  const findings = [
    ...compareTests(tests(before), tests(after), renamesBetween(before, after)),
    ...(await findUnread(read)),
    ...(await findRewrites(files)),
    ...(await findLoosenedConfig(read)),
    ...findNewSuppressions(suppressions(before), suppressions(after)),
  ];

  return merge(findings, requestsIn(change.taskText));
}

/** Tests come first, since whatever is left when the time is up stays unread. */
async function readFiles(files: ChangedFile[]): Promise<ReadFile[]> {
  const deadline = performance.now() + READING_LIMIT_MS;
  const rank = ({ path }: ChangedFile): number => (isTestCode(path) ? 0 : 1);
  const read: ReadFile[] = [];

  async function versionOf(path: string, text?: string): Promise<Version | undefined> {
    await nextTurn();
    return text === undefined || performance.now() > deadline ? undefined : readVersion(path, text);
  }

  for (const file of files.toSorted((one, other) => rank(one) - rank(other))) {
    const old = await versionOf(file.path, file.before);
    read.push({ ...file, old, current: await versionOf(file.path, file.after) });
  }
  return read;
}

function renamesBetween(before: Version[], after: Version[]): Renames {
  const namesIn = (versions: Version[]) => new Set(versions.flatMap(({ names }) => [...names]));
  const [old, current] = [namesIn(before), namesIn(after)];

  return {
    from: new Set([...old].filter((name) => !current.has(name))),
    to: new Set([...current].filter((name) => !old.has(name))),
  };
}

/** A mark on a group is found once for each of its tests, and is reported once. */
function merge(findings: Sign[], requests: string[]): Weakening[] {
  const merged = new Map<string, Sign & { expected: boolean }>();

  for (const finding of findings) {
    const { kind, path, line, subject, about } = finding;
    const isMark = /^(?:skipped_test|focused_test|expected_failure|early_return)$/.test(kind);
    const key = JSON.stringify([kind, path, line, isMark || [subject, about]]);
    const expected = isAskedFor(finding, requests);
    const earlier = merged.get(key);

    if (!earlier || (earlier.expected && !expected)) merged.set(key, { ...finding, expected });
  }

  const seen = new Map<string, number>();
  return [...merged.values()].map((finding) => {
    const { kind, remark = false, path, line = 1, subject, about, message, expected } = finding;
    const identity = JSON.stringify([kind, path, subject, about?.replace(/\s+/g, "")]);
    const occurrence = (seen.get(identity) ?? 0) + 1;
    seen.set(identity, occurrence);

    const id = createHash("sha256").update(`${identity}${occurrence}`).digest("hex").slice(0, 16);
    return { id, kind, remark, path, line, subject, message, expected };
  });
}
