// The map as the model reads it.

import type { Definition } from "../syntax/outline.js";
import { clip } from "../text/truncate.js";
import { count, lines, listSome } from "../text/words.js";
import { definitionsOf } from "./facts.js";
import { linksOf } from "./links.js";
import type { Links, MappedFile, RepoMap } from "./map.js";
import type { Query } from "./query.js";
import { rankFiles } from "./rank.js";
import { termsOf } from "./terms.js";

const CHARACTERS_PER_TOKEN = 4;
/** The rest of the budget names further files without their details. */
const DETAILED_SHARE = 0.75;
const DEFINITIONS_SHOWN = 6;

/** The files below `folder` ("" or ending in a slash), best first, in at most `tokens`. */
export function renderRanking(
  map: RepoMap,
  query: Query,
  tokens: number,
  { folder = "", most = Infinity }: { folder?: string; most?: number } = {},
): string {
  const room = tokens * CHARACTERS_PER_TOKEN;
  const links = linksOf(map);
  const ranked = rankFiles(map, query).filter(({ path }) => path.startsWith(folder));

  let text = clip(summaryOf(ranked, map.unread, links), room / 2);
  let detailed = true;

  for (const file of ranked.slice(0, most)) {
    const details = detailed ? describe(file, query, links) : "";
    if (text.length + details.length > room * DETAILED_SHARE) detailed = false;

    const entry = detailed ? details : headingOf(file, links);
    if (text.length + entry.length >= room) break;
    text += `\n${entry}`;
  }
  return text;
}

/** One file's links and all of its definitions. */
export function renderOutline(map: RepoMap, file: MappedFile): string {
  const links = linksOf(map);
  const definitions = definitionsOf(file.facts);

  return lines(
    headingOf(file, links),
    listed("imports", links.importsOf(file.path), 30),
    listed("imported by", links.importersOf(file.path), 30),
    file.purpose !== "test" && listed("tests", links.testsOf(file.path), 10),
    ...definitions.map(lineOf),
    definitions.length === 0 && "  No outline. Use read_file or search_code.",
  );
}

function summaryOf(files: readonly MappedFile[], unread: number, links: Links): string {
  const purposes = new Map<string, number>();
  for (const { purpose } of files) purposes.set(purpose, (purposes.get(purpose) ?? 0) + 1);

  const byPurpose = [...purposes].map(([purpose, amount]) => `${amount} ${purpose}`).join(", ");
  const entryPoints = files.map(({ path }) => path).filter((path) => links.entryPoints.has(path));

  return lines(
    `${count(files.length, "file")} (${byPurpose}), most relevant first.`,
    unread > 0 && `Not read yet, so ranked by path and history alone: ${count(unread, "file")}.`,
    entryPoints.length > 0 && `Entry points: ${listSome(entryPoints, 4)}`,
  );
}

function describe(file: MappedFile, query: Query, links: Links): string {
  return lines(
    headingOf(file, links),
    ...mostRelevant(definitionsOf(file.facts), query).map(lineOf),
    listed("imports", links.importsOf(file.path), 3),
    file.purpose === "source" && listed("tests", links.testsOf(file.path), 2),
  );
}

/** In the file's order: those that the query names, then functions, public and outer ones. */
function mostRelevant(definitions: readonly Definition[], query: Query): Definition[] {
  const matches = definitions.map(({ name }) => termsOf(name).filter((it) => query.terms.has(it)));
  const uses = new Map<number, number>();
  for (const term of matches.flat()) uses.set(term, (uses.get(term) ?? 0) + 1);

  // A term that is in many of the file's names does little to tell them apart.
  const termWorth = (term: number): number =>
    (query.terms.get(term) ?? 0) / Math.sqrt(uses.get(term) ?? 1);
  const worth = ({ signature, depth }: Definition, index: number): number =>
    (matches[index] ?? []).reduce((sum, term) => sum + termWorth(term), 0) +
    (/\(|\bclass /.test(signature) ? 0.1 : 0) +
    (/^(?:export|pub|public)\b/.test(signature) ? 0.05 : 0) -
    depth * 0.02;

  return definitions
    .map((definition, index) => ({ definition, worth: worth(definition, index) }))
    .sort((a, b) => b.worth - a.worth)
    .slice(0, DEFINITIONS_SHOWN)
    .map(({ definition }) => definition)
    .sort((a, b) => a.line - b.line);
}

function headingOf({ path, purpose }: MappedFile, links: Links): string {
  return `${path} (${purpose}${links.entryPoints.has(path) ? ", entry point" : ""})`;
}

function lineOf({ line, depth, signature }: Definition): string {
  return `  ${line}: ${"  ".repeat(depth)}${signature}`;
}

function listed(label: string, paths: readonly string[], most: number): string | false {
  return paths.length > 0 && `  ${label}: ${listSome(paths, most)}`;
}
