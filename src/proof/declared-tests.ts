// Which of the tests that a file declares are new, or have another body than before.
import { posix } from "node:path";
import type { LedgerEntry } from "../domain/ledger.js";
import { offThread } from "./guard/thread.js";
import { readVersion } from "./guard/version.js";
import { ownNameOf } from "./test-origin.js";

export interface Declaration {
  name: string;
  groups: string[];
  isAltered: boolean;
}

export interface Declared {
  /** The names of the tests that are new or altered. */
  altered: string[];
  /** The declaration that a test comes from, if that is new or altered. */
  alteredOf(test: LedgerEntry): Declaration | undefined;
}

/** A file that cannot be parsed declares nothing. */
export async function declaredTests(
  path: string,
  before: string | undefined,
  after: string,
): Promise<Declared> {
  const all = await offThread(import.meta.url, compareDeclarations, { path, before, after });
  const byName = new Map<string, Declaration[]>();
  for (const it of all) if (!byName.get(it.name)?.push(it)) byName.set(it.name, [it]);
  const isAltered = all.some((it) => it.isAltered);
  const stem = posix.parse(path).name;
  const program: Declaration = { name: stem, groups: [], isAltered };

  function alteredOf({ name }: LedgerEntry): Declaration | undefined {
    // A test that is a whole program holds all that its source declares.
    if (name === stem && !byName.has(stem)) return isAltered ? program : undefined;

    // A subtest or a row may be named only at run time, and then belongs to what holds it.
    const parts = [ownNameOf(name), ...name.split(/ [>›] |::|[/#.[(]/).toReversed()];
    const namesakes = parts.map((it) => byName.get(it)).find(Boolean) ?? [];
    const inGroup = namesakes.filter(({ groups }) => groups.every((it) => name.includes(it)));

    return (inGroup.length > 0 ? inGroup : namesakes).find(({ isAltered }) => isAltered);
  }

  return { altered: all.flatMap((it) => (it.isAltered ? it.name : [])), alteredOf };
}

export async function compareDeclarations(file: {
  path: string;
  before: string | undefined;
  after: string;
}): Promise<Declaration[]> {
  const old = (await readVersion(file.path, file.before ?? ""))?.tests;
  const current = (await readVersion(file.path, file.after))?.tests;
  if (!old || !current) return [];

  const keyOf = ({ name, body }: (typeof old)[number]): string =>
    JSON.stringify([name, body.map(({ text }) => text)]);
  const known = new Set(old.map(keyOf));

  return current.flatMap((test) =>
    test.name ? { name: test.name, groups: test.groups, isAltered: !known.has(keyOf(test)) } : [],
  );
}
