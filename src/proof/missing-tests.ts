// Which tests ran in one run and did not run in another. Pure.
import {
  compareLedgers,
  countsOf,
  entriesThat,
  type Ledger,
  type LedgerEntry,
} from "../domain/ledger.js";
import { shapeOf } from "./failures.js";

export interface Missing {
  named: LedgerEntry[];
  /** How many more there are, by a runner's counts. */
  unnamed: number;
}

/** A test that fails is not missing. One that failed is, if it is skipped rather than mended. */
export function missingTests(before: Ledger, after: Ledger): Missing {
  const { lost, skipped, added } = compareLedgers(before, after);

  const gone = after.unnamed.passed > 0 ? [] : withoutRenumbered(lost, added);
  const failed = new Set(entriesThat("failed", before).map(({ id }) => id));
  const hushed = entriesThat("skipped", after).filter(({ id }) => failed.has(id));
  const named = [...skipped, ...gone, ...hushed];
  if (before.unnamed.passed + after.unnamed.passed === 0) return { named, unnamed: 0 };

  const [was, now] = [countsOf(before), countsOf(after)];
  const fewer = was.passed + Math.min(was.failed, now.failed) - now.passed - now.failed;
  return { named, unnamed: Math.max(0, fewer - skipped.length - gone.length) };
}

export function countOf({ named, unnamed }: Missing): number {
  return named.length + unnamed;
}

/** A name can hold a port, a time or a line's number, and still be the same test's. */
function withoutRenumbered(lost: LedgerEntry[], added: LedgerEntry[]): LedgerEntry[] {
  if (lost.length === 0) return lost;

  const keyOf = ({ file, name }: LedgerEntry): string => JSON.stringify([file, shapeOf(name)]);
  const spare = new Map<string, number>();
  for (const key of added.map(keyOf)) spare.set(key, (spare.get(key) ?? 0) + 1);

  return lost.filter((test) => {
    const left = spare.get(keyOf(test)) ?? 0;
    spare.set(keyOf(test), left - 1);
    return left <= 0;
  });
}
