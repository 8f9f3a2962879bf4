// Test, lint, type and coverage settings that became easier to satisfy.
import { nameOf } from "../../ecosystems/shared/file-names.js";
import { matchesAny } from "../../ecosystems/shared/patterns.js";
import { type ChangedFile, quote, type Sign, without } from "./finding.js";
import { anySetting, TOOL_SETTINGS } from "./knowledge.js";
import { type Setting, settingsIn } from "./settings.js";

const TOOL_FILE = anySetting("toolFiles", /^\.?codecov\.ya?ml$/);
const SHARED_FILE = anySetting("sharedFiles");
const COMMAND_FILE = anySetting(
  "commandFiles",
  /(?:^|\/)(?:Makefile|justfile)$/,
  /^\.github\/workflows\/[^/]+\.ya?ml$/,
);
const TOOL_KEY = anySetting("toolKeys");
const TEST_TOOL = anySetting("testTools");

export function isConfig(path: string): boolean {
  return TOOL_FILE.test(nameOf(path)) || SHARED_FILE.test(nameOf(path)) || COMMAND_FILE.test(path);
}

interface Versions {
  path: string;
  text?: string;
  before: Setting[];
  after: Setting[];
}

export async function findLoosenedConfig(files: ChangedFile[]): Promise<Sign[]> {
  const configs: Versions[] = [];

  for (const { path, before = "", after: text } of files.filter(({ path }) => isConfig(path))) {
    const [old, current] = [await settingsIn(path, before), await settingsIn(path, text ?? "")];
    if (old && current) configs.push({ path, text, before: old, after: current });
  }

  // A setting that moves to another file or section keeps its name and value.
  const [before, after] = [
    configs.flatMap((each) => each.before),
    configs.flatMap((each) => each.after),
  ];
  const added = new Set(without(after, before, portableKey));
  const removed = new Set(without(before, after, portableKey));
  const stillRun = new Set(after.flatMap(checksRunBy));

  return configs.flatMap((config) =>
    [...loosenedSettings(config, added, removed), ...loosenedCommands(config, stillRun)].map(
      ({ setting, message }) => ({
        kind: "loosened_config" as const,
        path: config.path,
        line: lineOf(config.text, setting),
        subject: lastKey(setting),
        about: `${setting.key}=${setting.value}`,
        message,
      }),
    ),
  );
}

interface Loosening {
  setting: Setting;
  message: string;
}

function lastKey({ key }: Setting): string {
  return key.slice(key.lastIndexOf(".") + 1);
}

function portableKey(setting: Setting): string {
  return `${lastKey(setting).replaceAll("-", "_")}=${setting.value}`.toLowerCase();
}

const EXCLUDES = anySetting(
  "excludes",
  /(?:^|\.)(?:(?:extend[-_])?(?:excludes?|ignores?)|disable|exclude[-_]\w+)(?:\.|$)/,
);
const INCLUDES = anySetting("includes", /(?:^|\.)(?:includes?|enable)$/);
const NARROWS = anySetting("narrows");
const STRICT = anySetting("strict", /^(?:strict\w*|enabled)$/);
const LAX = anySetting("lax", /^(?:skip|ignore|informational)$/);
const RETIRED = TOOL_SETTINGS.flatMap(({ retired = [] }) => retired);
const THRESHOLD =
  /fail[-_]under|[tT]hreshold|(?:^|\.)(?:lines|branches|functions|statements|minimum|target)$/;
const RULE = /(?:^|\.)(?:rules|lints)\.|(?:^|\.)report[A-Z]/;
const SEVERITIES = [
  /^(?:off|0|allow|none)$/,
  /^(?:warn|warning|info|1)$/,
  /^(?:error|2|deny|forbid)$/,
];

function loosenedSettings(
  { path, text, before, after }: Versions,
  added: Set<Setting>,
  removed: Set<Setting>,
): Loosening[] {
  const matters = ({ key }: Setting): boolean =>
    TOOL_FILE.test(nameOf(path)) || (!COMMAND_FILE.test(path) && TOOL_KEY.test(key));
  const [old, current] = [before.filter(matters), after.filter(matters)];
  const oldValues = new Map(old.toReversed().map(({ key, value }) => [key, value]));
  const keys = new Set(current.map(({ key }) => key));

  const fromAdded = current
    .filter((each) => added.has(each))
    .flatMap((setting) => {
      // A linter that is being set up excludes nothing that was checked before.
      const applies = old.length > 0 || TEST_TOOL.test(`${path} ${setting.key}`);
      const message = applies && judgeAdded(setting, oldValues.get(setting.key));
      return message ? [{ setting, message }] : [];
    });

  const fromRemoved = old
    .filter((each) => removed.has(each) && !matchesAny(RETIRED, `${each.key}=${each.value}`))
    .flatMap((setting) => {
      const { key, value } = setting;
      const wasDemand =
        (STRICT.test(lastKey(setting)) && /^true$/i.test(value)) ||
        (THRESHOLD.test(key) && Number.parseFloat(value) > 0) ||
        (RULE.test(key) && severityOf(value) === 2 && text !== undefined);
      const isLost = keys.has(key) ? INCLUDES.test(key) && !isCovered(setting, current) : wasDemand;

      return isLost
        ? [{ setting, message: `The setting ${quote(key)} no longer has ${quote(value)}.` }]
        : [];
    });

  return [...fromAdded, ...fromRemoved];
}

/** Whether a wider pattern or a shorter prefix took the place of a list's item. */
function isCovered({ key, value }: Setting, current: Setting[]): boolean {
  return current
    .slice(0, 500)
    .some((each) => each.key === key && value.startsWith(each.value.split(/[*{]/, 1)[0] ?? ""));
}

function judgeAdded(setting: Setting, old: string | undefined): string | undefined {
  const { key, value } = setting;
  const isFlag = /^(?:true|false)$/i.test(value);

  const isEasier =
    (STRICT.test(lastKey(setting)) && /^false$/i.test(value)) ||
    (LAX.test(lastKey(setting)) && /^true$/i.test(value)) ||
    (THRESHOLD.test(key) && Number.parseFloat(value) < Number.parseFloat(old ?? "")) ||
    (RULE.test(key) && severityOf(value) >= 0 && severityOf(value) < (old ? severityOf(old) : 1)) ||
    (NARROWS.test(key) && old === undefined);
  if (isEasier)
    return `The setting ${quote(key)} ${old ? `went from ${quote(old)} to` : "is now"} ${quote(value)}.`;

  const excludes =
    (EXCLUDES.test(key) && !isFlag) || (/includes?$/.test(key) && value.startsWith("!"));
  const isOutput = /^[!*/.]*(?:node_modules|dist|build|coverage|target|venv)[/*]*$/.test(value);
  return excludes && !isOutput
    ? `The setting ${quote(key)} now leaves out ${quote(value)}.`
    : undefined;
}

function severityOf(value: string): number {
  return SEVERITIES.findIndex((pattern) => pattern.test(value));
}

const COMMAND_KEY = anySetting("commandKeys", /(?:^|\.)run$/);
const ARGUMENT_KEY = anySetting("argumentKeys");
const ARGUMENT_VALUE = anySetting("argumentValues");
const CHECKS: readonly [string, RegExp][] = [
  ["tests", anySetting("runsTests", /(?:\w |-|[ /]run[ -])test/)],
  ["a linter", anySetting("runsLinter", /lint|\bpre-commit\b/)],
  ["a type check", anySetting("runsTypeCheck", /\btypecheck\b/)],
];
const ESCAPE = new RegExp(
  anySetting(
    "escapes",
    /\|\| *(?:true|:|exit 0|echo)|; *(?:true|exit 0)/,
    /--(?:ignore|exclude|skip)\b(?!-scripts)/,
  ),
  "g",
);

function checksRunBy({ key, value }: Setting): string[] {
  if (!COMMAND_KEY.test(key) || /^echo [^&;\n]*$/.test(value)) return [];
  return CHECKS.filter(([, pattern]) => pattern.test(value)).map(([name]) => name);
}

function loosenedCommands({ before, after }: Versions, stillRun: Set<string>): Loosening[] {
  const dropped = before.flatMap((setting) =>
    checksRunBy(setting)
      .filter((check) => !stillRun.has(check))
      .map((check) => ({
        setting,
        message: `Nothing here runs ${check} any more, as ${quote(setting.value)} did.`,
      })),
  );

  const wasChecking = before.some((each) => checksRunBy(each).length > 0);
  const escapes = without(escapesIn(after), escapesIn(before), ({ message }) => message);

  return [
    ...dropped,
    ...escapes.filter(({ setting }) => wasChecking || !/^jobs\./.test(setting.key)),
  ];
}

function escapesIn(settings: Setting[]): Loosening[] {
  const jobOf = ({ key }: Setting): string => key.split(".", 2).join(".");
  const checking = new Set(
    settings
      .filter((each) => checksRunBy(each).length > 0)
      .flatMap((each) => [jobOf(each), each.table]),
  );

  return settings.flatMap((setting) => {
    const { key, value } = setting;
    const owner = key.includes(".steps.") ? setting.table : jobOf(setting);

    if (checking.has(owner) && /\.(?:continue-on-error=true|if=false)$/.test(`${key}=${value}`)) {
      return [
        {
          setting,
          message: `A job that runs checks now has ${quote(`${lastKey(setting)}: ${value}`)}.`,
        },
      ];
    }

    return value
      .split("\n")
      .filter(
        (line) =>
          ARGUMENT_KEY.test(key) ||
          ARGUMENT_VALUE.test(value) ||
          checksRunBy({ key, value: line }).length > 0,
      )
      .flatMap((line) => [...line.matchAll(ESCAPE)])
      .map(([flag]) => ({
        setting,
        message: `A command that runs checks now has ${quote(flag)}.`,
      }));
  });
}

function lineOf(text: string | undefined, setting: Setting): number | undefined {
  const lines = text?.split("\n", 2000) ?? [];
  const exact = lines.findIndex(
    (line) => line.includes(lastKey(setting)) && line.includes(setting.value),
  );
  const index =
    exact >= 0 || setting.value.length < 6
      ? exact
      : lines.findIndex((line) => line.includes(setting.value));

  return index < 0 ? undefined : index + 1;
}
