// pre-commit clones its hooks from GitHub, so Forge calls their programs itself.
import { quote } from "../../ecosystems/shared/package.js";
import type { Hook } from "../../ecosystems/shared/pre-commit.js";
import { type Check, type Item, resolveScript, type Scope } from "./resolve.js";

/** The endings of the kinds of file that hooks ask for most. */
const ENDINGS: Readonly<Record<string, string[]>> = {
  python: ["py"],
  pyi: ["pyi"],
  jupyter: ["ipynb"],
  javascript: ["js", "mjs", "cjs"],
  jsx: ["jsx"],
  ts: ["ts", "mts", "cts"],
  tsx: ["tsx"],
  go: ["go"],
  rust: ["rs"],
  java: ["java"],
  shell: ["sh", "bash"],
  css: ["css"],
  json: ["json"],
  yaml: ["yml", "yaml"],
  toml: ["toml"],
  xml: ["xml"],
  markdown: ["md"],
  rst: ["rst"],
};

const HAS_OWN_ENVIRONMENT = /^(?:docker|conda|pygrep|fail)/;

export async function resolveHook(hook: Hook, scope: Scope): Promise<Item> {
  const text = `hook ${hook.id}`;
  const refused: Item = { kind: "left", text, reason: "hook" };
  const readers = scope.packages.filter(({ dir }) => dir === ".").map(({ ci }) => ci.hooks);
  const known = readers.find((hooks) => Object.hasOwn(hooks, hook.id))?.[hook.id];

  const isScript = /script$/.test(hook.language) && !hook.entry.startsWith(".");
  const entry = isScript ? `./${hook.entry}` : hook.entry || known?.line;
  if (!entry || HAS_OWN_ENVIRONMENT.test(hook.language)) return refused;

  const types = hook.types.length > 0 ? hook.types : (known?.types ?? []);
  const walks = known?.walks && hook.files.length + hook.exclude.length === 0;
  const line = [entry, ...hook.args.map(quote), ...(walks && hook.takesFiles ? ["."] : [])].join(
    " ",
  );
  const install = known?.install?.(hook.dependencies) ?? [];
  const items = await resolveScript(line, { ...scope, install });
  if (walks || !hook.takesFiles) return { kind: "group", text, items };

  const feed = feedOf(hook, types);
  if (!feed) return refused;

  // A known program is called in the form that changes no file, and a script as it is.
  const program = programIn(items);
  if (program) {
    return { ...program, text, run: { ...program.run, command: `${feed} ${program.run.command}` } };
  }
  const whole = { dir: ".", command: `${feed} ${line}`, variables: [] };
  return { kind: "group", text, items, whole, inseparable: true };
}

/** The one check that the items are, behind any launcher. */
function programIn([item, ...others]: readonly Item[]): Check | undefined {
  if (others.length > 0) return undefined;
  if (item?.kind === "group" && !item.whole && !item.text.includes(" -c "))
    return programIn(item.items);
  return item?.kind === "check" ? item : undefined;
}

/** The start of a pipe that hands the hook its files. Undefined if they cannot be told. */
function feedOf({ files, exclude }: Hook, types: readonly string[]): string | undefined {
  const kinds = types.filter((type) => type !== "text");
  if (!kinds.every((type) => Object.hasOwn(ENDINGS, type))) return undefined;

  const patterns = kinds.flatMap((type) => ENDINGS[type] ?? []).map((it) => quote(`*.${it}`));
  const filters = [
    ...files.map((it) => ["-zE", asExtended(it)] as const),
    ...exclude.map((it) => ["-zvE", asExtended(it)] as const),
  ];
  if (filters.some(([, pattern]) => /\(\?|\\d/.test(pattern))) return undefined;

  return [
    patterns.length > 0 ? `git ls-files -z ${patterns.join(" ")}` : "git grep -Ilz ''",
    ...filters.map(([options, pattern]) => `grep ${options} -e ${quote(pattern)}`),
    "xargs -0r",
  ].join(" | ");
}

/** Python's regular expression as grep reads it. */
function asExtended(pattern: string): string {
  const compact = pattern.includes("(?x)") ? pattern.replace(/\(\?x\)|\s#.*|\s/g, "") : pattern;
  return compact.trim().replaceAll("(?:", "(");
}
