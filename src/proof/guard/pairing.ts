// Decides which test of the new code is which test of the old, across moves and renames.
import type { Test } from "./test-file.js";

export interface Pairing {
  pairs: [before: Test, after: Test][];
  gone: Test[];
  added: Test[];
}

const SIMILAR = 0.6;
/** Comparing every test with every other is quadratic, so it has a limit. */
const MAX_COMPARISONS = 40_000;

export function pairTests(before: Test[], after: Test[]): Pairing {
  const pairs: Pairing["pairs"] = [];
  const gone = new Set(before);
  const added = new Set(after);

  function pair(old: Test, current: Test | undefined): void {
    if (!current) return;
    pairs.push([old, current]);
    gone.delete(old);
    added.delete(current);
  }

  function pairBy(keyOf: (test: Test) => unknown[]): void {
    const candidates = new Map<string, Test[]>();
    for (const test of [...added].reverse()) {
      const key = JSON.stringify(keyOf(test));
      if (!candidates.get(key)?.push(test)) candidates.set(key, [test]);
    }
    for (const test of gone) pair(test, candidates.get(JSON.stringify(keyOf(test)))?.pop());
  }

  pairBy((test) => [test.path, test.name, bodyOf(test)]);
  // A new test may take the name of one that was renamed.
  pairBy((test) => [test.path, test.groups, test.checks.length > 0 ? bodyOf(test) : [test.name]]);
  pairBy((test) => [test.path, test.groups, test.name]);
  pairBy((test) => [test.name ? bodyOf(test) : test.path]);
  pairBy((test) => [test.path, test.name]);
  pairBy((test) => [test.name ?? test.path]);

  if (gone.size * added.size <= MAX_COMPARISONS) {
    for (const [old, current] of bySimilarity([...gone], [...added])) {
      if (gone.has(old) && added.has(current)) pair(old, current);
    }
  }

  return { pairs, gone: [...gone], added: [...added] };
}

function bodyOf({ body }: Test): string {
  return body.map(({ text }) => text).join(" ");
}

/** Likely pairs, the most alike first. */
function bySimilarity(gone: Test[], added: Test[]): [Test, Test, number][] {
  const candidates = added.map((test) => ({ test, shingles: shinglesOf(test) }));

  return gone
    .flatMap((old) => {
      const own = [...shinglesOf(old)];

      return candidates.map(({ test, shingles }): [Test, Test, number] => {
        const shared = own.filter((each) => shingles.has(each)).length;
        return [old, test, (2 * shared) / (own.length + shingles.size)];
      });
    })
    .filter(([, , score]) => score >= SIMILAR)
    .sort((one, other) => other[2] - one[2]);
}

function shinglesOf({ body }: Test): Set<string> {
  return new Set(body.slice(1, 300).map(({ text }, index) => `${body[index]?.text} ${text}`));
}
