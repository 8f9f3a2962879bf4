import { isLockfile, isSourcePath } from "../ecosystems/file-kinds.js";
import { grammarOf, manifestFormatOf } from "../ecosystems/formats.js";
import { ECOSYSTEMS } from "../ecosystems/index.js";
import { OTHER_LAYOUT } from "../ecosystems/other-languages.js";
import { nameOf } from "../ecosystems/shared/file-names.js";
import { anyOf } from "../ecosystems/shared/patterns.js";
import { isTestPath } from "../ecosystems/test-path.js";
import { type Format, WORDS } from "./facts.js";

export type FilePurpose = "source" | "test" | "example" | "docs" | "config" | "generated" | "other";

const PATTERNS = [OTHER_LAYOUT, ...ECOSYSTEMS.map(({ layout }) => layout)];
const GENERATED = anyOf(PATTERNS.flatMap(({ generated }) => generated));
const CONFIG = anyOf(PATTERNS.flatMap(({ settings }) => settings));
const OTHER_SOURCE = anyOf(PATTERNS.flatMap(({ otherSource }) => otherSource));
const EXAMPLE = /^(?:[^/]+\/){0,2}(?:examples?|benches|benchmarks?)\//;
const DOCS = /^docs?\/|\.(?:mdx?|rst|adoc|txt)$|(?:^|\/)LICEN[CS]E$/;

export function purposeOf(path: string): FilePurpose {
  if (GENERATED.test(path) || isLockfile(path)) return "generated";
  if (isTestPath(path)) return "test";
  if (EXAMPLE.test(path)) return "example";
  if (isSourcePath(path)) return "source";
  if (CONFIG.test(path)) return "config";
  if (DOCS.test(path)) return "docs";
  return OTHER_SOURCE.test(path) ? "source" : "other";
}

/** Undefined for a file that is not worth reading. */
export function formatOf(path: string, purpose: FilePurpose): Format | undefined {
  if (purpose === "generated") return undefined;

  const grammar = grammarOf(path);
  if (grammar) return grammar.name;

  if (purpose === "config") return manifestFormatOf(path);
  return purpose === "source" || (purpose === "test" && isTestPath(nameOf(path)))
    ? WORDS
    : undefined;
}
