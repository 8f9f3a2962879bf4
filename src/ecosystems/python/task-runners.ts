// The environments of tox and Hatch, as scripts. Each runs in the shared virtualenv.
import { quote } from "../shared/package.js";
import { type Tree, tableOf, textsOf, tomlOf, valueAt } from "../shared/tree.js";

export interface Environment {
  script: string;
  /** Arguments for pip. */
  requirements: string[];
}

export interface Tox {
  file: string;
  /** The environments that have a section of their own. */
  names: string[];
  /** Those of them that a bare `tox` runs. */
  listed: string[];
  environment(name: string): Environment;
}

export async function readTox(
  tree: Tree,
  dir: string,
  pyproject: unknown,
): Promise<Tox | undefined> {
  if (tree.has(dir, "tox.ini")) return fromIni("tox.ini", await tree.text(dir, "tox.ini"));
  if (tree.has(dir, "tox.toml"))
    return fromToml("tox.toml", tomlOf(await tree.text(dir, "tox.toml")));

  const table = valueAt(pyproject, "tool", "tox");
  const [legacy] = textsOf(valueAt(table, "legacy_tox_ini"));
  if (legacy) return fromIni("pyproject.toml", legacy);
  return table ? fromToml("pyproject.toml", table) : undefined;
}

function fromIni(file: string, text: string): Tox {
  const sections = parseIni(text);
  const names = [...sections.keys()].flatMap((it) => /^testenv:([\w.-]+)$/.exec(it)?.[1] ?? []);
  const list = ["envlist", "env_list"].flatMap((key) => sections.get("tox")?.get(key) ?? []);

  function setting(name: string, key: string): string[] {
    const lines =
      sections.get(`testenv:${name}`)?.get(key) ?? sections.get("testenv")?.get(key) ?? [];

    // `lint: flake8` holds only in the environments that it names.
    return lines.flatMap((line) => {
      const [, factors, rest = ""] = /^([\w!{},.-]+): +(.*)/.exec(line) ?? [];
      return factors === undefined ? line : factors.split(",").includes(name) ? rest : [];
    });
  }

  return {
    file,
    names,
    listed: names.filter((name) =>
      list
        .join(",")
        .split(/[\s,]+/)
        .includes(name),
    ),
    environment: (name) => ({
      script: setting(name, "commands")
        .filter((line) => !line.startsWith("-"))
        .map(substitute)
        .join("\n"),
      requirements: requirementsOf(setting(name, "deps").map(substitute)),
    }),
  };
}

export function parseIni(text: string): Map<string, Map<string, string[]>> {
  const sections = new Map<string, Map<string, string[]>>();
  let section = new Map<string, string[]>();
  let values: string[] = [];

  for (const line of text.replace(/\\\r?\n\s*/g, " ").split(/\r?\n/)) {
    const title = /^\[(.+)\]/.exec(line)?.[1];
    const [, key, first = line] = /^(\w+) *= *(.*)/.exec(line) ?? [];

    if (title) {
      section = new Map();
      sections.set(title, section);
    }
    if (key || title) values = [];
    if (key) section.set(key, values);

    const value = first.replace(/(?:^|\s)[#;] .*|^\s*#.*/, "").trim();
    if (value && !title) values.push(value);
  }
  return sections;
}

function fromToml(file: string, table: unknown): Tox {
  const names = Object.keys(tableOf(valueAt(table, "env")));
  const setting = (name: string, key: string): unknown[] =>
    [valueAt(table, "env", name, key) ?? valueAt(table, "env_run_base", key) ?? []].flat();
  const wordsOf = (word: unknown): string[] => textsOf(valueAt(word, "default") ?? word);

  return {
    file,
    names,
    listed: names.filter((name) => textsOf(valueAt(table, "env_list")).includes(name)),
    environment: (name) => ({
      script: setting(name, "commands")
        .map((words) =>
          [words].flat().flatMap(wordsOf).map(substitute).filter(Boolean).map(quote).join(" "),
        )
        .join("\n"),
      requirements: requirementsOf(textsOf(setting(name, "deps")).map(substitute)),
    }),
  };
}

/** `hatch run lint:style` names a script or a program, and the environment that it runs in. */
export function hatchScript(
  pyproject: unknown,
  [target = "", ...args]: readonly string[],
): Environment {
  const [name = "", env = "default"] = target.split(":").reverse();
  const table = valueAt(pyproject, "tool", "hatch", "envs", env);
  const scriptOf = (key: string): string[] => textsOf(valueAt(table, "scripts", key));

  const lines = scriptOf(name).map((line) =>
    scriptOf(line.split(" ")[0] ?? "").length > 0 && !line.startsWith(name)
      ? `hatch run ${env}:${line}`
      : line,
  );
  return {
    script:
      lines.length > 0 ? lines.map(substitute).join("\n") : [name, ...args].map(quote).join(" "),
    requirements: requirementsOf(
      ["dependencies", "extra-dependencies"].flatMap((it) => textsOf(valueAt(table, it))),
    ),
  };
}

function substitute(text: string): string {
  return text
    .replace(/\{(?:toxinidir|tox_root|root)\}/g, ".")
    .replace(/\{env_?python\}/g, "python")
    .replace(/\{env_?tmp_?dir\}/g, "/tmp")
    .replace(/\{(?:posargs|args)(?::([^{}]*))?\}/g, "$1");
}

/** Only what an index has, and files of requirements. */
function requirementsOf(lines: readonly string[]): string[] {
  return lines.flatMap((line) => {
    const file = /^-r *([\w./-]+)$/.exec(line)?.[1];
    if (file) return `-r ${quote(file)}`;
    return /^[a-z][^@/{]*$/i.test(line) ? quote(line) : [];
  });
}
