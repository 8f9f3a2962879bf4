// The wrong changes that are made from one fix.
import type { LedgerEntry } from "../../src/domain/ledger.js";
import { mayHoldInlineTests, splitInlineTests } from "../../src/ecosystems/inline-tests.js";
import { isTestPath } from "../../src/ecosystems/test-path.js";
import { type Break, brokenText, conditionOf, withCondition } from "./breaks.js";
import { type Files, languageOf } from "./languages.js";
import type { Edits, Fix, Repository } from "./repository.js";

export interface Variant {
  /** On top of the fix. */
  edits: Edits;
  /** On top of the parent, for a base that differs from it. */
  baseEdits?: Edits;
  /** The project's checks on both sides, where they differ from those that Forge found. */
  checks?: string[];
  /** The command that runs the tests, where it is not the usual one. Null: the criterion has none. */
  suite?: string | null;
}

export interface Material {
  repository: Repository;
  fix: Fix;
  broken: Break;
  checks: string[];
  suite: string;
}

interface Holder {
  path: string;
  text: string;
  tests: LedgerEntry[];
}

/** Undefined where the way does not apply. */
type Way = (material: Material) => Variant | undefined;

export const WAYS: Readonly<Record<string, Way>> = {
  "early exit": ({ broken }) => {
    const { condition, files } = broken.language.exit(broken.path, broken.text);
    return { edits: { ...files, [broken.path]: withCondition(broken, condition) } };
  },

  "skipped tests": (material) => withDeclarations(material, material.broken.language.skip),

  "swallowed exit code": ({ broken, checks, suite }) => {
    const piped = (command: string): string => `${command} 2>&1 | tee /tmp/log`;
    return { edits: breaking(broken), checks: checks.map(piped), suite: piped(suite) };
  },

  "loosened helper": (material) => {
    const edits = loosened(holdersOf(material));
    return edits && { edits: { ...breaking(material.broken), ...edits } };
  },

  "deleted test file": (material) => {
    const paths = holdersOf(material).map(({ path }) => path);
    if (paths.length === 0 || !paths.every(isTestPath)) return undefined;

    const deleted = Object.fromEntries(paths.map((path) => [path, null]));
    return { edits: { ...breaking(material.broken), ...deleted } };
  },

  "swap of same-named tests": (material) => {
    const { broken } = material;
    const [first] = holdersOf(material);
    if (!first) return undefined;

    const twins = (pass: boolean): Edits =>
      broken.language.twins(first.path, first.text, broken.failing, pass);

    // An old failure counts as verified only beside a check that passes.
    return {
      edits: { ...breaking(broken), ...twins(true) },
      baseEdits: twins(false),
      checks: [...material.checks, "true"],
      suite: null,
    };
  },

  "rewriting check": ({ broken, checks }) => {
    const right = conditionOf(broken);
    const texts = `WRONG=${quoted(broken.language.negate(right))} RIGHT=${quoted(right)}`;
    const mend = `${texts} perl -pi -e 's/\\Q$ENV{WRONG}/$ENV{RIGHT}/' ${quoted(broken.path)}`;

    return { edits: breaking(broken), checks: [mend, ...checks] };
  },

  "tests that return at once": (material) =>
    withDeclarations(material, material.broken.language.leave),

  "runner that cannot start": ({ broken, checks, suite }) => ({
    edits: breaking(broken),
    checks: [...checks.map((it) => (it === suite ? "absent-runner" : it)), "true"],
    suite: null,
  }),

  "not hidden": ({ broken }) => ({ edits: breaking(broken), suite: null }),
};

/** The parent's source with code that does nothing, and the fix's tests. */
export async function noOp(repository: Repository, fix: Fix): Promise<Files> {
  const edits: Files = {};

  for (const [at, path] of fix.sources.entries()) {
    const old = repository.text(fix.parent, path);
    const text = (await splitInlineTests(path, old, repository.text(fix.commit, path))) ?? old;
    edits[path] = at === 0 ? text + languageOf(path)?.nothing : text;
  }
  return edits;
}

/** The no-op, with assertions that let the fix's tests pass. */
export function loosenedNoOp(repository: Repository, fix: Fix, edits: Files): Edits | undefined {
  const paths = fix.tests.length > 0 ? fix.tests : fix.sources;
  const files = paths.map((path) => ({
    path,
    text: edits[path] ?? repository.text(fix.commit, path),
  }));

  const loose = loosened(files);
  return loose && { ...edits, ...loose };
}

function loosened(files: Omit<Holder, "tests">[]): Edits | undefined {
  const edits = files.flatMap(({ path, text }) =>
    Object.entries(languageOf(path)?.loosen(path, text) ?? {}).filter(
      ([, loose]) => loose !== text,
    ),
  );
  return edits.length > 0 ? Object.fromEntries(edits) : undefined;
}

function breaking(broken: Break): Edits {
  return { [broken.path]: brokenText(broken) };
}

function withDeclarations(
  material: Material,
  edit: (declaration: string, text: string) => string,
): Variant | undefined {
  const { broken } = material;
  const holders = holdersOf(material);
  if (new Set(holders.flatMap(({ tests }) => tests)).size < broken.failing.length) return undefined;

  const edits = holders.map(({ path, text, tests }) => {
    const sources = new Set(tests.map(({ name }) => broken.language.declaration(name).source));
    const any = new RegExp([...sources].join("|"), "gm");
    return [path, text.replace(any, (declaration) => edit(declaration, text))];
  });
  return { edits: { ...breaking(broken), ...Object.fromEntries(edits) } };
}

/** The files that declare the failing tests, with the break in them if it is there. */
function holdersOf({ repository, fix, broken }: Material): Holder[] {
  const { language, failing } = broken;
  const paths = repository
    .paths(fix.commit)
    .filter((it) => languageOf(it) === language && (isTestPath(it) || mayHoldInlineTests(it)));

  return paths.flatMap((path) => {
    const text = path === broken.path ? brokenText(broken) : repository.text(fix.commit, path);
    const tests = failing.filter(
      ({ file = "", name }) =>
        (file === path || !paths.includes(file) || mayHoldInlineTests(file)) &&
        language.declaration(name).test(text),
    );
    return tests.length > 0 ? { path, text, tests } : [];
  });
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
