// Which files of one tree use which. Files are parsed only when a question needs them.
import { grammarOf, manifestFormatOf } from "../ecosystems/formats.js";
import { createResolver, importedUnitOf } from "../ecosystems/imports.js";
import { ECOSYSTEMS } from "../ecosystems/index.js";
import { mayHoldInlineTests, splitInlineTests } from "../ecosystems/inline-tests.js";
import { OTHER_CODE } from "../ecosystems/other-languages.js";
import { readSource, type SourceFacts } from "../ecosystems/read-source.js";
import { folderOf, nameOf, titleOf } from "../ecosystems/shared/file-names.js";
import { matchesAny } from "../ecosystems/shared/patterns.js";
import { isTestPath } from "../ecosystems/test-path.js";
import { createParse } from "../syntax/parser.js";
import { decodeText } from "../text/decode.js";
import type { History } from "../workspace/workspace.js";

const CODE = [...ECOSYSTEMS.map(({ files }) => files.code), OTHER_CODE];
const INSTALLED = ECOSYSTEMS.flatMap(({ layout }) => layout.generated);
const IMPORT_LINE = /^\s*(?:import|require|require_relative|include|#include|use|using)\b/;
const FOR_TESTS =
  /(?:^|[/_.-])(?:testing|test[_-]?(?:utils?|helpers?|support|lib|kit|data|setup)|fixtures?|mocks?|fakes?|golden|expected|snap)(?=[/_.-]|$)/i;
const LARGEST_FILE = 1_000_000;

export interface Usage {
  /** All code and manifests, and the files that `alsoRead` chose. */
  texts: ReadonlyMap<string, string>;
  /** The files that manifests name as a package's entry points. */
  entryPoints: ReadonlySet<string>;
  /** Undefined for a file that cannot be parsed. Inline tests are left out. */
  factsOf(path: string): Promise<SourceFacts | undefined>;
  /** The project's files or folders that this one imports. */
  importsOf(path: string): Promise<string[]>;
  /** The same for any text at `path`, by the names that it gives them. */
  importsIn(path: string, text: string): Promise<Map<string, string>>;
  /** The code that imports a file or, if that is no code, names it. */
  usersOf(path: string, among: (path: string) => boolean): AsyncIterable<string>;
  /** Whether only the inline tests of some file import this one. */
  servesInlineTests(path: string): Promise<boolean>;
}

export function isCode(path: string): boolean {
  return matchesAny(CODE, path);
}

/** Whether a path's words say that it is there for tests. */
export function isForTests(path: string): boolean {
  const isTestData = !isCode(path) && /^test[_-]/.test(nameOf(path));
  return isTestData || FOR_TESTS.test(path.replace(/(?<=[Mm]ock|[Ff]ake)(?=[A-Z])/, "-"));
}

/** The trees of a change share most files, and each is read once. */
export function usageReader(
  history: History,
  alsoRead: (path: string) => boolean,
): (tree: string) => Promise<Usage> {
  const byOid = new Map<string, string>();
  const isWanted = (path: string): boolean =>
    (isCode(path) || !!manifestFormatOf(path) || alsoRead(path)) && !matchesAny(INSTALLED, path);

  return async (tree) => {
    const entries = await history.listFiles(tree);
    const wanted = entries.filter(({ path, type }) => type !== "submodule" && isWanted(path));
    const unread = new Set(wanted.map(({ oid }) => oid).filter((oid) => !byOid.has(oid)));

    for (const [oid, bytes] of await history.readBlobs([...unread], LARGEST_FILE)) {
      byOid.set(oid, decodeText(bytes));
    }
    const texts = new Map(wanted.map(({ path, oid }) => [path, byOid.get(oid) ?? ""]));
    const paths = entries.map(({ path }) => path);
    return usageOf(paths, texts);
  };
}

async function usageOf(paths: string[], texts: ReadonlyMap<string, string>): Promise<Usage> {
  const parse = createParse();
  const facts = new Map<string, SourceFacts | undefined>();

  async function read(path: string, text: string | undefined): Promise<SourceFacts | undefined> {
    const format = formatOf(path);
    return format && text ? readSource(parse, format, text) : undefined;
  }

  async function factsOf(path: string): Promise<SourceFacts | undefined> {
    if (!facts.has(path)) {
      const text = texts.get(path) ?? "";
      facts.set(path, await read(path, (await splitInlineTests(path, text, "")) ?? text));
    }
    return facts.get(path);
  }

  const manifests = paths.filter(manifestFormatOf);
  for (const path of manifests) await factsOf(path);

  const resolve = createResolver(
    paths.map((path) => ({
      path,
      format: formatOf(path),
      isSource: !isTestPath(path),
      declared: facts.get(path),
    })),
  );
  const resolved = (path: string, found: SourceFacts | undefined): string[] =>
    (found?.imports ?? []).flatMap((name) => resolve({ path, format: formatOf(path) }, name) ?? []);
  const importsOf = async (path: string): Promise<string[]> => resolved(path, await factsOf(path));

  function mentioning(path: string, among: (path: string) => boolean): string[] {
    const word = wordFor(path);
    return [...texts].flatMap(([user, text]) =>
      user !== path && isCode(user) && among(user) && text.includes(word) ? user : [],
    );
  }

  async function uses(user: string, path: string): Promise<boolean> {
    if (!isCode(path)) return true;
    if (grammarOf(user)) return (await importsOf(user)).includes(importedUnitOf(path));

    const lines = (texts.get(user) ?? "").split("\n");
    return lines.some((line) => IMPORT_LINE.test(line) && line.includes(wordFor(path)));
  }

  return {
    texts,
    entryPoints: new Set(manifests.flatMap((path) => resolved(path, facts.get(path)))),
    factsOf,
    importsOf,

    async importsIn(path, text) {
      const from = { path, format: formatOf(path) };
      const names = (await read(path, text))?.imports ?? [];

      return new Map(
        names.flatMap((name) => {
          const unit = resolve(from, name);
          return unit ? [[name, unit] as const] : [];
        }),
      );
    },

    async *usersOf(path, among) {
      for (const user of mentioning(path, among)) if (await uses(user, path)) yield user;
    },

    async servesInlineTests(path) {
      if (!mayHoldInlineTests(path)) return false;

      const above = [folderOf(path), folderOf(folderOf(path))];
      for (const user of mentioning(path, (it) => above.includes(folderOf(it)))) {
        const withTests = resolved(user, await read(user, texts.get(user)));
        if (withTests.includes(path) && !(await uses(user, path))) return true;
      }
      return false;
    },
  };
}

function formatOf(path: string): string | undefined {
  return manifestFormatOf(path) ?? grammarOf(path)?.name;
}

/** What a file's users cannot do without in their text. */
function wordFor(path: string): string {
  // A fixture often has the name of a file that the product looks for elsewhere.
  if (!isCode(path))
    return path
      .split("/")
      .slice(isTestPath(path) || isForTests(path) ? -2 : -1)
      .join("/");
  return importedUnitOf(path) === path ? titleOf(path) : nameOf(folderOf(path).slice(0, -1));
}
