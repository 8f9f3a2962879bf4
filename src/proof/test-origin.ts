// Which file holds a test, also where its runner does not say.
import { posix } from "node:path";
import type { LedgerEntry } from "../domain/ledger.js";
import { mayHoldInlineTests } from "../ecosystems/inline-tests.js";
import { isTestPath } from "../ecosystems/test-path.js";
import { decodeText } from "../text/decode.js";
import type { History } from "../workspace/workspace.js";
import { isCode } from "./usage.js";

const MOST_FILES_READ = 300;
const SHORTEST_NAME = 3;
const OPENING_WORDS = 3;

/** Some files of one tree. */
export interface TestFiles {
  texts: ReadonlyMap<string, string>;
  /** Undefined when none of these files holds the test. */
  fileOf(test: LedgerEntry): string | undefined;
}

/** The first of `paths` are the likeliest, and only so many are searched by their text. */
export async function readTestFiles(
  history: History,
  tree: string,
  paths: readonly string[],
): Promise<TestFiles> {
  const tracked = new Set((await history.listFiles(tree)).map(({ path }) => path));
  const own = new Set(paths.filter((path) => tracked.has(path)));
  const byName = new Map([...own].toReversed().map((path) => [posix.basename(path), path]));

  // A test that is a whole program is named after its source.
  const byStem = new Map<string, string[]>();
  for (const path of own) {
    const stem = posix.parse(path).name;
    byStem.set(stem, [...(byStem.get(stem) ?? []), path]);
  }

  const files = await history.readFiles(tree, [...own].slice(0, MOST_FILES_READ));
  const texts = new Map([...files].map(([path, bytes]) => [path, decodeText(bytes)]));
  const holding = (words: string): string | undefined =>
    [...texts].find(([, text]) => text.includes(words))?.[0];

  function fileOf({ file, name }: LedgerEntry): string | undefined {
    if (file && own.has(file)) {
      // Where tests stand anywhere, the runner names only the first file of their program.
      const declaration = ` ${ownNameOf(name)}(`;
      const isHere = !mayHoldInlineTests(file) || texts.get(file)?.includes(declaration);
      return isHere ? file : (holding(declaration) ?? file);
    }

    // A file that is built, or whose language lets tests stand anywhere, says too little.
    if (file && tracked.has(file) && !mayHoldInlineTests(file)) return undefined;

    const byPath = `${file ?? ""} ${name}`.split(/[\s/:]+/).find((word) => byName.has(word));
    if (byPath) return byName.get(byPath);

    const programs = byStem.get(name) ?? [];
    return (
      programs.find(isCode) ??
      holding(ownNameOf(name)) ??
      openingWordsOf(name)
        .map(holding)
        .find((path) => path) ??
      programs[0]
    );
  }

  return { texts, fileOf };
}

export function holdsTests(path: string): boolean {
  return isTestPath(path) || mayHoldInlineTests(path);
}

/** The name as its author wrote it: without its file, its groups and its parameters. */
export function ownNameOf(name: string): string {
  const last = name.split(/ [>›] /).at(-1) ?? name;
  const isSentence = /^[^[(]* /.test(last) && !last.includes("::");
  if (isSentence) return last;

  const [bare = last] = last.split(/[[(]/);
  return bare.split(/::|[#.]/).at(-1) || last;
}

/** A name can be made at run time, so its suite's name or its opening words will do. */
function openingWordsOf(name: string): string[] {
  return name
    .split(/ [>›] |::|[/#.[(]/)
    .map((part) => part.trim().split(" ").slice(0, OPENING_WORDS).join(" "))
    .filter((words) => words.length >= SHORTEST_NAME)
    .toReversed();
}
