// A test proves one criterion. This decides which. Pure.
import type { LedgerEntry } from "../domain/ledger.js";

export interface Suitor {
  id: string;
  text?: string;
  /** The tests that could prove it. */
  tests: readonly LedgerEntry[];
}

/**
 * Gives as many suitors as can be a test of their own, and then shares out the rest. Where there is
 * a choice, a test goes to the suitor whose words its name has, or else whose check is narrowest.
 */
export function attribute(suitors: readonly Suitor[]): Map<string, LedgerEntry[]> {
  const keyOf = keysFor(suitors.flatMap(({ tests }) => tests));
  const owners = new Map<string, Suitor>();

  const wishes = suitors
    .flatMap((suitor) => suitor.tests.map((test) => ({ suitor, test, fit: fitOf(suitor, test) })))
    .sort((a, b) => b.fit - a.fit || a.suitor.tests.length - b.suitor.tests.length);

  /** An owner gives way if it can have another test. */
  function place(suitor: Suitor, tried: Set<string>): boolean {
    const keys = wishes.filter((it) => it.suitor === suitor).map(({ test }) => keyOf(test));

    const key =
      keys.find((it) => !owners.has(it)) ??
      keys.find((it) => {
        const owner = owners.get(it);
        return !tried.has(it) && owner && place(owner, tried.add(it));
      });
    if (key !== undefined) owners.set(key, suitor);
    return key !== undefined;
  }

  for (const suitor of new Set(wishes.map((it) => it.suitor))) place(suitor, new Set());
  for (const { suitor, test } of wishes) {
    if (!owners.has(keyOf(test))) owners.set(keyOf(test), suitor);
  }

  return new Map(
    suitors.map((it) => [it.id, it.tests.filter((test) => owners.get(keyOf(test)) === it)]),
  );
}

/** Two commands can name one test in two ways: with its file, and without. */
function keysFor(tests: readonly LedgerEntry[]): (test: LedgerEntry) => string {
  const titleOf = ({ name }: LedgerEntry): string => name.replace(/^\S+\.\w+(?: > |::)/, "");
  const withoutFile = new Set(tests.filter(({ file }) => !file).map(titleOf));

  return (test) => {
    const title = titleOf(test);
    const file = withoutFile.has(title) ? undefined : test.file;
    return JSON.stringify([file, title, test.occurrence]);
  };
}

/** How many words a suitor shares with the test's name. */
function fitOf({ text = "" }: Suitor, { name }: LedgerEntry): number {
  const own = stemsOf(name.split(/ [>›] |::/).at(-1) ?? name);
  return [...stemsOf(text)].filter((stem) => own.has(stem)).length;
}

function stemsOf(text: string): Set<string> {
  const words = text.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ").match(/[\p{L}\d]{3,}/gu) ?? [];
  const stems = words.map((word) => word.toLowerCase().replace(/(?<=...)(?:ing|e[sd]|[es])$/, ""));

  return new Set(stems.filter((stem) => !/^(?:the|and|for|with|that|test)$/.test(stem)));
}
