import { z } from "zod";
import { closestWord } from "../text/spelling.js";
import { variables } from "./repository-env.js";
import { services } from "./repository-services.js";
import { joinedItemsIn, slipsIn } from "./repository-slips.js";
import { amount, choice, count, flag, list, section, setting, text } from "./repository-values.js";
import { type Problem, readYaml, type YamlFile } from "./yaml-file.js";

/** Where a repository keeps its settings. The first that exists is used. */
export const CONFIG_PATHS = [".github/forge.yml", ".github/forge.yaml"] as const;

export const DEFAULT_LABEL = "forge";
const MAX_PROBLEMS = 20;

const label = text("the name of a label");
const branch = text("the name of a branch").regex(/^(?!-)(?!.*\.\.)[^\s~^:?*[\\]+$/, {
  error: "Expected the name of a branch.",
});

/** What git's rules for a name leave, given that more will follow. */
const branchPrefix = text("the start of a branch's name").regex(
  /^(?![-./]|refs\/)(?!.*(?:\.\.|\/[./]|@\{|\.lock\/))[^\s~^:?*[\\]{1,100}$/,
  { error: "Expected the start of a branch's name, such as forge/." },
);

/** Undefined means "detect them"; an empty list means "there are none". */
const commands = setting(list("a command", stoppingAtFailure).optional());

/** As in a workflow's step. Otherwise only a script's last line could make a check fail. */
function stoppingAtFailure(command: string): string {
  const isScript = /(?<!\\)\n/.test(command);
  return isScript && !/^set -\w*e/.test(command) ? `set -e\n${command}` : command;
}

function version(example: string): z.ZodType<string | undefined> {
  const error = `Expected a version, such as ${example}.`;
  return setting(z.union([text("a version"), z.int().transform(String)], error).optional());
}

const SECTIONS = {
  proof: {
    minutes: setting(amount().default(10)),
    hunks: setting(flag().default(false)),
    independent: setting(flag().default(false)),
  },
  budget: {
    usd: setting(amount().default(5)),
    tokens: setting(count(1).default(4_000_000)),
    steps: setting(count(1).default(120)),
    minutes: setting(amount().default(45)),
  },
  ci: {
    repair: setting(
      choice(["own", "labelled", "off"], { labeled: "labelled", false: "off", no: "off" }).default(
        "labelled",
      ),
    ),
    max_attempts: setting(count(0).default(3)),
  },
  commits: {
    signed: setting(flag().default(false)),
  },
};

/** One key under `runtime`. */
export interface RuntimeKey {
  name: string;
  title: string;
  example: string;
}

const LEADING_KEYS = {
  label: setting(label.default(DEFAULT_LABEL)),
  base: setting(branch.optional()),
  branch_prefix: setting(branchPrefix.default("forge/")),
  setup: commands,
  build: commands,
  checks: commands,
  reports: setting(list("a path pattern").optional()),
  env: setting(variables().optional()),
  services: setting(services().optional()),
};

const TRAILING_KEYS = {
  proof: section(SECTIONS.proof),
  approval: setting(choice(["none", "plan", "diff"]).default("none")),
  /** The repository's own. The paths that are always protected are not listed here. */
  protected_paths: setting(list("a path pattern").default(() => [])),
  budget: section(SECTIONS.budget),
  ci: section(SECTIONS.ci),
  commits: section(SECTIONS.commits),
  /** Names of servers that the operator has declared. */
  mcp: setting(list("the name of an MCP server").default(() => [])),
  allowed_bots: setting(list("a bot's login").default(() => [])),
  verify: setting(choice(["off", "all"], { false: "off", no: "off" }).default("off")),
  resolve_threads: setting(flag().default(true)),
  show_cost: setting(flag().default(true)),
  enabled: setting(flag().default(true)),
};

type Keys = typeof LEADING_KEYS & typeof TRAILING_KEYS;

export type RepositoryConfig = z.output<z.ZodObject<Keys>> & {
  runtime: Record<string, string | undefined>;
};

/** What forge.yml may hold. */
export interface RepositoryFormat {
  runtimes: readonly RuntimeKey[];
  keys: z.ZodRawShape;
  sections: Record<string, z.ZodRawShape>;
  /** Parsing its own output, also after a trip through JSON, gives the same value. */
  schema: z.ZodType<RepositoryConfig>;
}

export function repositoryFormat(runtimes: readonly RuntimeKey[]): RepositoryFormat {
  const runtime = Object.fromEntries(runtimes.map(({ name, example }) => [name, version(example)]));
  const keys = { ...LEADING_KEYS, runtime: section(runtime), ...TRAILING_KEYS };

  return { runtimes, keys, sections: { runtime, ...SECTIONS }, schema: section(keys) };
}

export type ParsedRepositoryConfig =
  | { ok: true; config: RepositoryConfig }
  /** `label` is a best guess, so that the problems can be told to whoever applied it. */
  | { ok: false; problems: Problem[]; label: string };

export function parseInFormat(
  format: RepositoryFormat,
  source: string | undefined,
): ParsedRepositoryConfig {
  const file = readYaml(source ?? "");
  if (file.problems.length > 0) return refusal(file.problems, source ?? "");

  const parsed = format.schema.safeParse(file.value);
  const problems = parsed.success
    ? [
        ...joinedItemsIn(file),
        ...slipsIn(parsed.data).map(({ path, message }) => problemAt(file, path, message)),
      ]
    : parsed.error.issues.flatMap((issue) => problemsOf(issue, file, format));

  if (parsed.success && problems.length === 0) return { ok: true, config: parsed.data };
  return refusal(problems, source ?? "");
}

function refusal(problems: Problem[], source: string): ParsedRepositoryConfig {
  // One slip often upsets the parser several times on its line.
  const distinct = new Map(problems.toReversed().map((p) => [`${p.line} ${p.key}`, p]));
  const ordered = [...distinct.values()].reverse().sort((a, b) => a.line - b.line);

  return { ok: false, problems: ordered.slice(0, MAX_PROBLEMS), label: guessLabel(source) };
}

/** When the whole file does not yield a label, its `label:` line alone may. */
function guessLabel(source: string): string {
  const line = /^\uFEFF?label:.*/m.exec(source)?.[0].replace(/[“”„]/g, '"') ?? "";
  const labelled = z.object({ label });

  return (
    labelled.safeParse(readYaml(line).value).data?.label ??
    labelled.safeParse(readYaml(source).value).data?.label ??
    DEFAULT_LABEL
  );
}

function problemAt(file: YamlFile, path: PropertyKey[], message: string): Problem {
  const key = path.filter((step) => typeof step === "string").join(".");
  return { key, line: file.lineOf(path), message };
}

function problemsOf(issue: z.core.$ZodIssue, file: YamlFile, format: RepositoryFormat): Problem[] {
  if (issue.code !== "unrecognized_keys") return [problemAt(file, issue.path, issue.message)];

  return issue.keys.map((key) => {
    const hint = hintFor(key, issue.path[0], format) ?? issue.message;
    return problemAt(file, [...issue.path, key], `Unknown key. ${hint}`);
  });
}

/** A key may be misspelt, or spelt well and indented wrongly. */
function hintFor(
  key: string,
  parent: PropertyKey | undefined,
  { keys, sections }: RepositoryFormat,
): string | undefined {
  const groups = Object.entries(sections);
  const siblings = groups.find(([name]) => name === parent)?.[1] ?? keys;

  const meant = closestWord(key, Object.keys(siblings));
  if (meant) return `Did you mean "${meant}"?`;

  const home = groups.find(([, shape]) => Object.hasOwn(shape, key))?.[0];
  if (home) return `Did you mean to indent it under "${home}"?`;

  const [group = "", ...rest] = key.split(".");
  if (rest.length > 0 && Object.hasOwn(sections, group)) {
    return `Did you mean "${group}: { ${rest.join(".")}: … }"?`;
  }

  return Object.hasOwn(keys, key) ? "Did you mean it without indentation?" : undefined;
}
