// Usage: tsx bench/repomap/ranking.ts [--fixes 60] REPOSITORY...
// How often a file that a fix changed is near the top, given the fix's subject and its parent commit.
import { parseArgs } from "node:util";
import { parseQuery } from "../../src/repomap/query.js";
import { rankFiles } from "../../src/repomap/rank.js";
import { createMapper } from "../../test/support/mapper.js";
import { createBaseline } from "./bm25.js";
import { fixesOf } from "./fixes.js";
import { git, sourceAt } from "./source.js";

const CUTS = [1, 5, 10];

/** The place of the first changed file in each ranking, from 0. */
interface Places {
  map: number;
  withoutHistory: number;
  bm25: number;
}

const { values, positionals } = parseArgs({
  options: { fixes: { type: "string", default: "60" } },
  allowPositionals: true,
});
if (positionals.length === 0) {
  console.error("Usage: tsx bench/repomap/ranking.ts [--fixes 60] REPOSITORY...");
  process.exit(2);
}

const mapper = createMapper({ onError: console.error });

async function measure(dir: string): Promise<{ places: Places[]; fewestSources: number }> {
  const source = sourceAt(dir);
  const baseline = createBaseline(source);
  const places: Places[] = [];
  let fewestSources = Number.POSITIVE_INFINITY;

  for (const { subject, parent, changed } of fixesOf(dir, Number(values.fixes))) {
    const map = await mapper.map(source, { tree: parent, commit: parent });
    if (map.unread > 0) throw new Error(`${map.unread} files of ${parent} could not be read.`);

    const sources = map.files.filter(({ purpose }) => purpose === "source");
    fewestSources = Math.min(fewestSources, sources.length);

    const query = parseQuery(subject);
    const placeIn = (paths: string[]): number => {
      const place = paths.findIndex((path) => changed.includes(path));
      return place < 0 ? Number.POSITIVE_INFINITY : place;
    };
    places.push({
      map: placeIn(rankFiles(map, query).map(({ path }) => path)),
      withoutHistory: placeIn(rankFiles({ ...map, past: [] }, query).map(({ path }) => path)),
      bm25: placeIn(await baseline(sources, subject)),
    });
  }
  return { places, fewestSources };
}

function row(name: string, sources: number | string, places: readonly Places[]): string {
  const share = (ranking: keyof Places, cut: number): string =>
    ((100 * places.filter((it) => it[ranking] < cut).length) / places.length).toFixed(1);
  const shares = (["map", "withoutHistory", "bm25"] as const).map((ranking) =>
    CUTS.map((cut) => share(ranking, cut)).join(" / "),
  );
  return `| ${[name, sources, places.length, ...shares].join(" | ")} |`;
}

console.log("Percent of fixes with a changed file first / in the top 5 / in the top 10\n");
console.log("| Project | Source files | Fixes | Map | Map without history | BM25 |");
console.log("| --- | --- | --- | --- | --- | --- |");

const all: Places[] = [];
for (const dir of positionals) {
  const { places, fewestSources } = await measure(dir);
  console.log(row(`${dir} at ${git(dir, "rev-parse", "--short", "HEAD")}`, fewestSources, places));
  all.push(...places);
}
console.log(row("All", "", all));
