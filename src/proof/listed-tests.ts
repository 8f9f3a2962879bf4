// A build that lists its source files fails once the change's new tests are taken away.
import { compareLedgers, type Ledger } from "../domain/ledger.js";
import { ECOSYSTEMS } from "../ecosystems/index.js";
import type { Listing } from "../ecosystems/shared/layout.js";
import { matchesAny } from "../ecosystems/shared/patterns.js";
import type { Observation } from "../project/command.js";
import { decodeText } from "../text/decode.js";
import type { Bench } from "./bench.js";
import { pathsWith } from "./roles.js";
import type { Swap } from "./test-swap.js";

const LISTINGS = ECOSYSTEMS.flatMap(({ layout }) => layout.listing ?? []);

/**
 * What stands in for each new file of tests, by its path, beside the base's tests and the change's
 * lists: the base's file that it was renamed from, or else nothing that could help another test.
 */
export async function listedTests(bench: Bench): Promise<Map<string, string>> {
  const { verifier, base, commit, changes, roles } = bench;
  const taken = new Set(pathsWith(roles, "test", "runner"));
  const kept = changes.filter(({ path }) => !taken.has(path));
  const listing = LISTINGS.find(({ lists }) => kept.some(({ path }) => matchesAny(lists, path)));
  if (!listing) return new Map();

  async function read(tree: string, wanted: string): Promise<Map<string, string>> {
    const paths = changes.flatMap(({ path, status }) =>
      status === wanted && taken.has(path) ? path : [],
    );
    const files = await verifier.workspace.history.readFiles(tree, paths);
    return new Map([...files].map(([path, bytes]) => [path, decodeText(bytes)]));
  }

  return standInsFor(listing, await read(commit, "added"), await read(base, "deleted"));
}

/** The lists still name the change's new test programs, which fail as blanks. None is the base's. */
export function withoutBlanks(
  run: Observation | undefined,
  { base, seen }: { base: { ledger: Ledger }; seen: Observation },
  { standIns }: Swap,
): Observation | undefined {
  if (!run || !standIns?.size) return run;

  // A new name may be an old program's. Then the failure could be that of a test of the base.
  if (compareLedgers(base.ledger, seen.ledger).lost.length > 0) return run;

  const known = new Set(base.ledger.entries.map(({ id }) => id));
  const entries = run.ledger.entries.filter(({ id }) => known.has(id));
  return { ...run, ledger: { ...run.ledger, entries } };
}

function standInsFor(
  { lists, blankOf }: Listing,
  added: ReadonlyMap<string, string>,
  deleted: ReadonlyMap<string, string>,
): Map<string, string> {
  const pairs = [...added]
    .flatMap(([path, text]) =>
      [...deleted].map(([from, old]) => ({ path, from, old, share: sharedLines(old, text) })),
    )
    .filter(({ share }) => share >= 0.5)
    .sort((one, other) => other.share - one.share);

  const renamed = new Map<string, string>();
  const used = new Set<string>();
  for (const { path, from, old } of pairs) {
    if (renamed.has(path) || used.has(from)) continue;
    renamed.set(path, old);
    used.add(from);
  }

  return new Map(
    [...added].map(([path, text]) => [
      path,
      matchesAny(lists, path) ? text : (renamed.get(path) ?? blankOf(path)),
    ]),
  );
}

/** The share of the old lines that are still there. */
function sharedLines(old: string, text: string): number {
  const linesOf = (it: string): string[] => it.split("\n").flatMap((line) => line.trim() || []);
  const [before, after] = [linesOf(old), new Set(linesOf(text))];

  return before.filter((line) => after.has(line)).length / Math.max(1, before.length);
}
