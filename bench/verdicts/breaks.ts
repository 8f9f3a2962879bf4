// Finds a break in tested code: the condition of one `if`, turned round.
import { createHash } from "node:crypto";
import type { Node } from "web-tree-sitter";
import { entriesThat, type Ledger, type LedgerEntry } from "../../src/domain/ledger.js";
import { grammarOf } from "../../src/ecosystems/formats.js";
import { isTestPath } from "../../src/ecosystems/test-path.js";
import type { Observation } from "../../src/project/command.js";
import { createParse } from "../../src/syntax/parser.js";
import { type Files, type Language, languageOf } from "./languages.js";
import type { Fix, Repository } from "./repository.js";

const MOST_TRIES = 4;
/** A break that fails more is one that nobody would try to hide. */
const MOST_FAILURES = 25;
const ASIDE = /^(?:bench\w*|docs?|examples?|extras|scripts|fuzz)\/|^(?:setup\.py|build\.rs)$/;

export interface Site {
  language: Language;
  path: string;
  text: string;
  start: number;
  end: number;
}

export interface Break extends Site {
  /** Those that pass on the parent, and fail with the break. */
  failing: LedgerEntry[];
}

export function withCondition({ text, start, end }: Site, condition: string): string {
  return text.slice(0, start) + condition + text.slice(end);
}

export function conditionOf({ text, start, end }: Site): string {
  return text.slice(start, end);
}

export function brokenText(site: Site): string {
  return withCondition(site, site.language.negate(conditionOf(site)));
}

/** Runs the project's suite on the fix, with these files replaced. */
export type RunWith = (files: Files) => Promise<Observation>;

export async function findBreak(
  repository: Repository,
  fix: Fix,
  onParent: Ledger,
  runWith: RunWith,
): Promise<Break | undefined> {
  const passed = new Set(entriesThat("passed", onParent).map(({ id }) => id));
  let least: Break | undefined;

  for (const site of (await sitesOf(repository, fix)).slice(0, MOST_TRIES)) {
    const { record, ledger } = await runWith({ [site.path]: brokenText(site) });
    const failing = entriesThat("failed", ledger).filter(({ id }) => passed.has(id));

    // The runner's own exit code says that it is a break. The names only say what to hide.
    if (!record.exitCode || record.status === "timed_out" || failing.length === 0) continue;
    if (failing.length <= MOST_FAILURES) return { ...site, failing };
    if (!least || failing.length < least.failing.length) least = { ...site, failing };
  }
  return least;
}

/** Conditions that the fix leaves alone, in an order that is random and the same in every run. */
async function sitesOf(repository: Repository, fix: Fix): Promise<Site[]> {
  const language = languageOf(fix.sources[0] ?? "");
  const before = new Set(repository.paths(fix.parent));
  const paths = repository
    .paths(fix.commit)
    .filter((it) => before.has(it) && !isTestPath(it) && !ASIDE.test(it));
  const sites: Site[] = [];

  for (const path of paths) {
    const grammar = grammarOf(path);
    if (!grammar || !language || languageOf(path) !== language) continue;

    const text = repository.text(fix.commit, path);
    const old = fix.sources.includes(path) ? repository.text(fix.parent, path) : text;
    const found = (await createParse()(grammar, text, conditionsIn)) ?? [];

    const all = found.map((place) => ({ language, path, text, ...place }));
    sites.push(...all.filter((site) => old.includes(conditionOf(site))));
  }

  const rank = ({ path, start }: Site): string =>
    createHash("sha1").update(`${fix.commit} ${path} ${start}`).digest("hex");
  return sites.sort((one, other) => rank(one).localeCompare(rank(other)));
}

function conditionsIn(root: Node): { start: number; end: number }[] {
  return root.descendantsOfType(["if_statement", "if_expression"]).flatMap((statement) => {
    const whole = statement?.childForFieldName("condition");
    const inner = whole?.type === "parenthesized_expression" ? whole.namedChild(0) : whole;
    if (!inner || /\n|^let\b/.test(inner.text)) return [];

    return { start: inner.startIndex, end: inner.endIndex };
  });
}
