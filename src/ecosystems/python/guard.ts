import type { Guard, ToolSettings, Vocabulary } from "../shared/guard.js";
import { code } from "./test-code.js";

const vocabulary: Vocabulary = {
  spellings: { assertEquals: "assertEqual" },
  meanings: [
    ["assertTrue"],
    ["assertFalse", "not"],
    ["assertEqual assertListEqual assertDictEqual", "equal"],
    ["assertNotEqual", "not", "equal"],
    ["is assertIs", "identical"],
    ["assertIsNot", "not", "identical"],
    ["None", "null"],
    ["assertIsNone", "identical", "null"],
    ["assertIsNotNone", "not", "identical", "null"],
  ],
  directives: [
    /(?:ruff: |flake8: )?noqa/,
    /(?:type|pyright|ty): ?ignore|mypy: (?:ignore-errors|disable)/,
    /pylint: ?(?:disable|skip-file)/,
    /pragma: no ?(?:cover|branch)/,
  ],
  assertingDirectives: [],
  snapshots: [/\.ambr$/],
  fixtures: [],
  snapshotHeaders: [],
};

const settings: ToolSettings = {
  toolFiles: [
    /^\.(?:coveragerc|flake8|pylintrc)(?:\.\w+)?$/,
    /^(?:\.?(?:pytest|mypy)\.ini|\.?ruff\.toml|pyrightconfig\.json)$/,
  ],
  sharedFiles: [/^(?:pyproject\.toml|setup\.cfg|tox\.ini)$/],
  commandFiles: [],
  toolKeys: [/^(?:tool[.:])?(?:pytest|mypy|ruff|coverage|pyright|pylint|flake8)/],
  testTools: [/pytest/],
  namedElements: {},
  excludes: [/(?:^|\.)(?:[\w-]*file[-_]ignores|omit|norecursedirs|disable_error_code)(?:\.|$)/],
  includes: [/(?:^|\.)(?:(?:extend-)?select|testpaths)$/],
  narrows: [/(?:^|\.)(?:python_files|python_functions)$/],
  strict: [/^(?:(?:disallow|warn|check)_\w+|xfail_strict)$/],
  lax: [/^(?:ignore_errors|ignore_missing_imports|allow_untyped\w+)$/],
  commandKeys: [/(?:^|\.)(?:addopts|commands)$/],
  argumentKeys: [/addopts$/],
  argumentValues: [],
  runsTests: [/\b(?:pytest|unittest|tox|nox)\b/],
  runsLinter: [/\b(?:ruff|flake8)\b/],
  runsTypeCheck: [/\b(?:mypy|pyright)\b/],
  escapes: [/--(?:deselect|exit-zero|no-cov)\b/, /(?:^| )-k /, /-m ["']not /],
};

export const guard: Guard = { code, vocabulary, settings };
