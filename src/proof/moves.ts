// The files that a change moves, and which of those moves the base's tests may follow.
import { importedUnitOf } from "../ecosystems/imports.js";
import { isSameCode } from "../ecosystems/same-code.js";
import { decodeText } from "../text/decode.js";
import type { History } from "../workspace/workspace.js";
import type { Subject } from "./bench.js";
import { mayBeProduct, pathsWith } from "./roles.js";
import { isCode, type Usage, usageReader } from "./usage.js";

type Change = Pick<Subject, "base" | "commit" | "roles">;

export interface Moves {
  before: Usage;
  after: Usage;
  /** Every file that git sees as renamed, by its old path. */
  files: ReadonlyMap<string, string>;
  /** The product's files, or folders where those are what is imported, by their old paths. */
  units: ReadonlyMap<string, string>;
}

export async function findMoves(history: History, { base, commit, roles }: Change): Promise<Moves> {
  const read = usageReader(history, () => false);
  const [before, after] = [await read(base), await read(commit)];
  const files = await history.renames(base, commit);
  const remaining = new Set([...after.texts.keys()].filter(isCode).map(importedUnitOf));
  const units = new Map<string, string>();

  /** A product that turns to other code has only left a copy behind for the tests. */
  async function isFollowedByProduct(from: string, to: string): Promise<boolean> {
    if (before.entryPoints.has(from) && !after.entryPoints.has(to)) return false;

    for await (const user of before.usersOf(from, mayBeProduct)) {
      const now = files.get(user) ?? user;
      if (!after.texts.has(now) || roles.get(now) === "test") continue;
      if (!(await after.importsOf(now)).includes(importedUnitOf(to))) return false;
    }
    return true;
  }

  for (const [from, to] of files) {
    const isProduct = roles.get(from) === "product" && roles.get(to) === "product";
    if (!isProduct || remaining.has(importedUnitOf(from))) continue;

    if (!isCode(from) || (await isFollowedByProduct(from, to))) {
      units.set(importedUnitOf(from), importedUnitOf(to));
    }
  }
  return { before, after, files, units };
}

/** Whether all that the change does to product code is to give it other paths. */
export async function onlyMovesProduct(history: History, change: Subject): Promise<boolean> {
  const { base, commit, changes, roles } = change;
  const product = pathsWith(roles, "product");
  if (changes.some(({ path, status }) => status === "modified" && roles.get(path) === "product")) {
    return false;
  }

  const moves = [...(await history.renames(base, commit))].filter((pair) =>
    pair.every((path) => roles.get(path) === "product"),
  );
  if (moves.length * 2 !== product.length) return false;

  const before = await history.readFiles(base, product);
  const after = await history.readFiles(commit, product);

  for (const [from, to] of moves) {
    const [was, now] = [before.get(from), after.get(to)];
    if (!was || !now) return false;
    if (!was.equals(now) && !(await isSameCode(to, decodeText(was), decodeText(now)))) return false;
  }
  return true;
}
