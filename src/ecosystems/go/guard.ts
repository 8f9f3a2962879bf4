import type { Guard, ToolSettings, Vocabulary } from "../shared/guard.js";
import { code } from "./test-code.js";

const vocabulary: Vocabulary = {
  spellings: {},
  meanings: [
    ["require t reflect True"],
    ["if False", "not"],
    ["Equal DeepEqual", "equal"],
    ["NotEqual", "not", "equal"],
    ["nil", "null"],
    ["Nil NoError", "equal", "null"],
    ["NotNil", "not", "equal", "null"],
  ],
  directives: [/nolint|lint:(?:file-)?ignore/],
  assertingDirectives: [],
  snapshots: [],
  fixtures: [/(?:^|\/)testdata\//],
  snapshotHeaders: [],
};

const settings: ToolSettings = {
  toolFiles: [/^\.golangci(?:\.\w+)?$/],
  sharedFiles: [],
  commandFiles: [],
  toolKeys: [],
  testTools: [],
  namedElements: {},
  excludes: [/(?:^|\.)(?:skip-(?:dirs|files)|exclusions)(?:\.|$)/],
  includes: [],
  narrows: [],
  retired: [
    /^linters\.enable=(?:deadcode|structcheck|varcheck|golint|interfacer|maligned|scopelint)$/,
    /^linters\.enable=(?:gas|megacheck|gosimple|stylecheck|ifshort|exportloopref|tenv|gomnd)$/,
  ],
  strict: [],
  lax: [/^disable-all$/],
  commandKeys: [],
  argumentKeys: [],
  argumentValues: [],
  runsTests: [],
  runsLinter: [/\bvet\b/],
  runsTypeCheck: [],
  escapes: [/(?:^| )-skip /],
};

export const guard: Guard = { code, vocabulary, settings };
