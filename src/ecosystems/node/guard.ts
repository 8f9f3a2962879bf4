import type { Guard, ToolSettings, Vocabulary } from "../shared/guard.js";
import { code } from "./test-code.js";

const vocabulary: Vocabulary = {
  spellings: {
    toBe: "toEqual",
    toThrowError: "toThrow",
    toBeCalled: "toHaveBeenCalled",
    toBeCalledWith: "toHaveBeenCalledWith",
  },
  meanings: [
    ["expect to be deep ok toBeTruthy"],
    ["toBeFalsy notOk", "not"],
    ["equal equals eql deepEqual", "equal"],
    ["notEqual notDeepEqual", "not", "equal"],
    ["=== strictEqual toEqual", "identical"],
    ["!== notStrictEqual", "not", "identical"],
    ["toStrictEqual deepStrictEqual", "exact"],
    ["null", "null"],
    ["toBeNull", "equal", "null"],
  ],
  directives: [
    /eslint-disable|eslint [\w@/-]+: ?["']?(?:off|0)/,
    /oxlint-disable|biome-ignore|tslint:disable/,
    /@ts-(?:ignore|nocheck|expect-error)/,
    /(?:istanbul|c8|v8|node:coverage) (?:ignore|disable)/,
  ],
  assertingDirectives: ["@ts-expect-error"],
  snapshots: [/(?:^|\/)(?:__snapshots__|tap-snapshots)\//],
  fixtures: [/(?:^|\/)__fixtures__\//],
  snapshotHeaders: [/^\/\/ (?:Jest|Vitest) Snapshot/],
};

const settings: ToolSettings = {
  toolFiles: [
    /^(?:[tj]sconfig[\w.-]*\.json|biome\.jsonc?)$/,
    /^(?:vitest|jest|eslint|playwright|ava|nyc)\.config\.\w+$/,
    /^\.(?:eslintrc|mocharc|nycrc|c8rc|taprc|eslintignore)(?:\.\w+)?$/,
  ],
  sharedFiles: [/^(?:package\.json|vite\.config\.\w+)$/],
  commandFiles: [],
  toolKeys: [/^(?:jest|mocha|ava|tap|nyc|c8|eslint\w+|test)\b/],
  testTools: [/jest|vitest|mocha|\btap|\bava\b|eslintignore/],
  namedElements: {},
  excludes: [/(?:^|\.)(?:[\w-]*[iI]gnorePatterns|testIgnore)(?:\.|$)/],
  includes: [/(?:^|\.)(?:testMatch|collectCoverageFrom|spec)$/],
  narrows: [/(?:^|\.)(?:testMatch|testRegex|testNamePattern|grep)$/],
  strict: [
    /^(?:no(?:Implicit|Unused|Unchecked|Fallthrough)\w+|exactOptional\w+|checkJs)$/,
    /^(?:check-?[cC]overage|recommended|forbidOnly)$/,
  ],
  lax: [/^(?:passWithNoTests|noCheck|dangerouslyIgnore\w+)$/],
  commandKeys: [/^scripts\.(?:pre|post)?(?:test|lint|check|type|cover|ci)/],
  argumentKeys: [],
  argumentValues: [],
  runsTests: [/\b(?:vitest|jest|mocha|ava|tap|tape)\b/],
  runsLinter: [/\b(?:biome|standard|xo)\b/],
  runsTypeCheck: [/\b(?:tsc|tsd)\b/],
  escapes: [
    /--(?:passWithNoTests|no-check-coverage|updateSnapshot|testPathIgnorePatterns|testNamePattern|grep)\b/,
  ],
};

export const guard: Guard = { code, vocabulary, settings };
