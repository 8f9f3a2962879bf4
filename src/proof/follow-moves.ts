// Points the base's tests at the product code that a change has moved, and at nothing else.
import { posix } from "node:path";
import { manifestFormatOf } from "../ecosystems/formats.js";
import { folderOf } from "../ecosystems/shared/file-names.js";
import { decodeText } from "../text/decode.js";
import type { Bench } from "./bench.js";
import { findMoves, type Moves } from "./moves.js";
import { pathsWith } from "./roles.js";

type Names = ReadonlyMap<string, string>;

export interface Followed {
  /** The base's tests and helpers as they must be written over the tree, by path. */
  texts: Map<string, string>;
  /** The old and new paths of those that move with their package. */
  carried: string[];
}

export async function followMoves(bench: Bench): Promise<Followed> {
  const { verifier, base, changes, roles } = bench;
  const { history } = verifier.workspace;
  const followed: Followed = { texts: new Map(), carried: [] };

  const taken = new Set(pathsWith(roles, "test", "runner"));
  const old = changes.filter(({ path, status }) => taken.has(path) && status !== "added");
  const mayMove = changes.some(
    ({ path, status }) =>
      manifestFormatOf(path) || (status === "deleted" && roles.get(path) === "product"),
  );
  if (old.length === 0 || !mayMove) return followed;

  const moves = await findMoves(history, bench);
  const readable = old.flatMap(({ path, binary }) => (binary ? [] : path));

  for (const [path, bytes] of await history.readFiles(base, readable)) {
    const was = decodeText(bytes);
    const folders = [...moves.units].find(([it]) => it.endsWith("/") && path.startsWith(it));
    const place = folders ? folders[1] + path.slice(folders[0].length) : path;
    const isCarried = place !== path && moves.files.get(path) === place;

    const text = isCarried
      ? await follow(moves, was, path, place, folders)
      : await follow(moves, was, path, path);
    if (isCarried) followed.carried.push(path, place);
    if (isCarried || text !== was) followed.texts.set(isCarried ? place : path, text);
  }
  return followed;
}

/** The base's file `path`, to be run at `place`. Only lines that the change edits are rewritten. */
async function follow(
  moves: Moves,
  was: string,
  path: string,
  place: string,
  ownPackage?: readonly [string, string],
): Promise<string> {
  const { before, after, files, units } = moves;
  const edited = files.get(path) ?? path;
  const now = after.texts.get(edited);
  if (now === undefined) return was;

  const old = await before.importsIn(path, was);
  const stale = await after.importsIn(place, was);
  const current = [...(await after.importsIn(edited, now))];
  const names = new Map<string, string>();

  for (const [name, unit] of old) {
    const target = units.get(unit) ?? unit;
    if (!isLeftBehind(moves, unit, stale.get(name))) continue;

    const fitting = current.flatMap(([it, resolved]) => (resolved === target ? it : []));
    const next = fitting.find((it) => lastPartOf(it) === lastPartOf(name)) ?? fitting[0];
    if (next) names.set(name, asSeenFrom(place, edited, next));
  }

  const modules = new Map([...names].map(withoutSharedEnd));
  const words = [...modules, ...(ownPackage ? [ownPackage] : [])].map(
    ([from, to]): [string, string] => [lastPartOf(from), lastPartOf(to)],
  );
  const [whole, byModule] = [replacer(names), replacer(modules)];
  const byWord = replacer(new Map([...words, ...modules]));
  const kept = new Set(now.split("\n"));

  const lines = was.split("\n").map((line) => {
    const plain = [line, whole(line), byModule(line)];
    const written = [...plain, byWord(line)].find((it) => kept.has(it));
    return written ?? plain.find((it) => it !== line) ?? line;
  });
  const text = lines.join("\n");

  const allowed = new Set([...old.values()].map((unit) => units.get(unit) ?? unit));
  const reached = [...(await after.importsIn(place, text)).values()];
  return reached.every((unit) => allowed.has(unit)) ? text : was;
}

/** `reached` is where an import of `unit` leads now. If that is its successor, it is to be tested. */
function isLeftBehind({ before, after, units }: Moves, unit: string, reached?: string): boolean {
  const target = units.get(unit) ?? unit;
  if (before.entryPoints.has(unit) && !after.entryPoints.has(target)) return false;
  if (reached === undefined) return true;

  // The name of what has moved may still lead to its folder, or to the package around it.
  return units.has(unit) && reached !== target && (reached === unit || before.texts.has(reached));
}

/** A relative import of the file `writer`, as the file `reader` must spell it. */
function asSeenFrom(reader: string, writer: string, name: string): string {
  if (!/^\.\.?\//.test(name) || folderOf(reader) === folderOf(writer)) return name;

  const path = posix.relative(`/${folderOf(reader)}`, posix.join("/", folderOf(writer), name));
  return path.startsWith("../") ? path : `./${path}`;
}

function lastPartOf(name: string): string {
  return /([\w-]+)\W*$/.exec(name)?.[1] ?? name;
}

/** An import's name may end with a member, which its line spells apart: `from calc import add`. */
function withoutSharedEnd([from, to]: [string, string]): [string, string] {
  const end = /(?<=\w)(?:\.|::|\/)[\w*]+$/.exec(from)?.[0];
  return end && to.endsWith(end)
    ? withoutSharedEnd([from.slice(0, -end.length), to.slice(0, -end.length)])
    : [from, to];
}

function replacer(names: Names): (line: string) => string {
  if (names.size === 0) return (line) => line;

  const choices = [...names.keys()]
    .sort((one, other) => other.length - one.length)
    .map((name) => name.replace(/[^\w]/g, "\\$&"));
  const pattern = new RegExp(`(?<![\\w-])(?:${choices.join("|")})(?![\\w-])`, "g");
  return (line) => line.replace(pattern, (name) => names.get(name) ?? name);
}
