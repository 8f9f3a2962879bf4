import type { InspectedChange } from "../../domain/change.js";
import type { Concern } from "../../domain/plan.js";
import type { History } from "../../workspace/workspace.js";

const LIST = ".gitmodules";
const LISTED_PATH = /^[ \t]*path[ \t]*=(.*)$/gim;

/** A submodule is an entry of the tree and one of `.gitmodules`. A commit changes both or neither. */
export async function findHalfSubmodules(
  history: History,
  { base, tree }: { base: string; tree: string },
  included: readonly InspectedChange[],
): Promise<Concern[]> {
  if (!included.some(({ path, type }) => path === LIST || type === "submodule")) return [];

  const paths = included.map(({ path }) => path);
  const before = await halvesIn(history, base);
  const after = await halvesIn(history, await history.pick(base, tree, paths));
  const halves = after.filter((path) => !before.includes(path));
  if (halves.length === 0) return [];

  const message =
    `${LIST} and the submodules would disagree about ${halves.join(", ")}. Forge cannot add or ` +
    `move a submodule. To remove one, use git rm, and commit it with ${LIST}. Else revert both.`;
  const atFault = paths.filter((path) => path === LIST || halves.includes(path));
  return atFault.map((path) => ({ kind: "submodule", path, message }));
}

async function halvesIn(history: History, tree: string): Promise<string[]> {
  const text = (await history.readFile(tree, LIST))?.toString() ?? "";
  const listed = [...text.matchAll(LISTED_PATH)].map(([, value = ""]) =>
    value.trim().replaceAll('"', ""),
  );
  const present = (await history.listFiles(tree))
    .filter(({ type }) => type === "submodule")
    .map(({ path }) => path);

  return [...listed, ...present].filter((path) => listed.includes(path) !== present.includes(path));
}
