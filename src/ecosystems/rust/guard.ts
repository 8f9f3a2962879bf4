import type { Guard, ToolSettings, Vocabulary } from "../shared/guard.js";
import { code } from "./test-code.js";

const vocabulary: Vocabulary = {
  spellings: {},
  meanings: [
    ["assert_eq", "equal"],
    ["assert_ne", "not", "equal"],
  ],
  directives: [],
  assertingDirectives: [],
  snapshots: [],
  fixtures: [],
  snapshotHeaders: [],
};

const settings: ToolSettings = {
  toolFiles: [/^\.?(?:clippy|nextest)\.toml$/],
  sharedFiles: [/^Cargo\.toml$/],
  commandFiles: [],
  toolKeys: [/^(?:test|lib\.(?:doc)?test)\b/, /^(?:workspace\.)?lints\./],
  testTools: [],
  namedElements: {},
  excludes: [],
  includes: [],
  narrows: [],
  strict: [/^(?:doc)?test$/],
  lax: [],
  commandKeys: [],
  argumentKeys: [],
  argumentValues: [],
  runsTests: [/\bnextest\b/],
  runsLinter: [/\bclippy\b/],
  runsTypeCheck: [],
  escapes: [/--cap-lints\b/],
};

export const guard: Guard = { code, vocabulary, settings };
