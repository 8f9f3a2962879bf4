// The requirements in one manifest, read as text. Nothing here runs setup.py.
import { posix } from "node:path";
import { tableOf, textsOf, tomlOf, valueAt } from "../shared/tree.js";

export const PROJECT_FILES = ["pyproject.toml", "setup.py", "setup.cfg"];
export const REQUIREMENTS_FILES = [
  /(?:^|\/)[\w-]*requirements[\w-]*\.txt$/,
  /(?:^|\/)requirements\/[^/]+\.txt$/,
];
export const CONSTRAINTS_FILE = /(?:^|\/)[\w-]*constraints[\w-]*\.txt$/;

export interface List {
  /** Absent for what the project always needs. */
  name?: string;
  isGroup?: boolean;
  /** As in a requirements file, so `-r FILE` stands for a file's, and `.[NAME]` for another list's. */
  lines: string[];
}

export interface Declared {
  lists: List[];
  /** There may be more, which only a build can tell. */
  isComputed: boolean;
}

export function declaredIn(path: string, text: string): Declared {
  const name = posix.basename(path);
  if (name === "pyproject.toml") return inPyproject(tomlOf(text));
  if (name === "setup.cfg") return inSetupCfg(text);
  if (name === "setup.py") return inSetupPy(text);
  return { lists: [{ lines: linesOf(text) }], isComputed: false };
}

function linesOf(text: string): string[] {
  return text
    .replace(/(?:^|[ \t])#.*/gm, "")
    .replace(/\\\r?\n/g, " ")
    .split("\n")
    .flatMap((line) => line.replace(/\s/g, " ").split(" --hash")[0]?.trim() || []);
}

function inPyproject(pyproject: unknown): Declared {
  const at = (...keys: string[]): unknown => valueAt(pyproject, ...keys);
  const named = (table: unknown, read: (value: unknown) => string[]): List[] =>
    Object.entries(tableOf(table)).map(([name, value]) => ({ name, lines: read(value) }));
  const files = (value: unknown): string[] =>
    textsOf(valueAt(value, "file")).map((it) => `-r ${it}`);
  const group = (value: unknown): string[] => [
    ...textsOf(value),
    ...[value]
      .flat()
      .flatMap((it) => textsOf(valueAt(it, "include-group")).map((to) => `.[${to}]`)),
  ];
  const dynamic = at("tool", "setuptools", "dynamic");

  return {
    lists: [
      {
        lines: [
          ...textsOf(at("project", "dependencies")),
          ...files(valueAt(dynamic, "dependencies")),
        ],
      },
      { name: "dev", isGroup: true, lines: textsOf(at("tool", "uv", "dev-dependencies")) },
      ...named(at("project", "optional-dependencies"), textsOf),
      ...named(valueAt(dynamic, "optional-dependencies"), files),
      ...named(at("dependency-groups"), group).map((it) => ({ ...it, isGroup: true })),
    ],
    isComputed: textsOf(at("project", "dynamic")).some((it) => it.endsWith("dependencies")),
  };
}

function inSetupCfg(text: string): Declared {
  const lists = text
    .replace(/^[ \t]*[#;].*/gm, "")
    .split(/^\[/m)
    .flatMap((section) =>
      section.split(/\n(?=\S)/).flatMap((entry): List[] => {
        const [, key = "", value = ""] = /^([\w.-]+)\s*[=:](.*)/s.exec(entry) ?? [];
        if (section.startsWith("options.extras_require]"))
          return [{ name: key, lines: cfgList(value) }];
        const isMain = section.startsWith("options]") && /^install[_-]requires$/.test(key);
        return isMain ? [{ lines: cfgList(value) }] : [];
      }),
    );

  // `%(name)s` is another setting's value.
  const isPlain = (line: string): boolean => !line.includes("%(");
  return {
    lists: lists.map((it) => ({ ...it, lines: it.lines.filter(isPlain) })),
    isComputed: lists.some(({ lines }) => lines.some((it) => !isPlain(it) || it.startsWith("-r "))),
  };
}

function cfgList(value: string): string[] {
  const files = /^\s*file:(.*)/s.exec(value)?.[1];
  if (files) return files.split(",").map((it) => `-r ${it.trim()}`);
  return linesOf(value.trimEnd().includes("\n") ? value : value.replaceAll(";", "\n"));
}

const TOKEN =
  /#.*|"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\w+|\n|\S/g;

/** Follows plain lists, and a variable that holds one and is used for nothing else. */
function inSetupPy(text: string): Declared {
  const tokens = (text.match(TOKEN) ?? []).filter((it) => it !== "\n" && !it.startsWith("#"));
  const lists: List[] = [];
  let isComputed =
    tokens.some((it, at) => it === "*" && tokens[at + 1] === "*") || /\bpbr\b/.test(text);

  /** Each reader takes the place of a value, and gives the place after it if it is plain. */
  type Reader = (at: number) => number | undefined;
  const items = (at: number, brackets: string[], item: Reader): number | undefined => {
    const end = brackets.find((it) => it[0] === tokens[at])?.[1];
    let next = end ? at + 1 : undefined;
    while (next !== undefined && tokens[next] !== end) {
      next = item(next);
      if (next === undefined || tokens[next] === end) break;
      next = tokens[next] === "," ? next + 1 : undefined;
    }
    return next === undefined ? undefined : next + 1;
  };
  const orVariable =
    (read: Reader): Reader =>
    (at) => {
      const name = tokens[at] ?? "";
      if (!/^\w+$/.test(name)) return read(at);

      const uses = tokens.flatMap((it, i) => (it === name && i !== at && i !== at - 2 ? i : []));
      const [only = 0] = uses;
      const end = uses.length === 1 && tokens[only + 1] === "=" ? read(only + 2) : undefined;
      return end === undefined || /^(?:\W|if|or|and)$/.test(tokens[end] ?? "") ? undefined : at + 1;
    };
  const list = (found: List[], name?: string): Reader =>
    orVariable((start) => {
      const lines: string[] = [];
      found.push({ name, lines });
      return items(start, ["[]", "()"], (at) => {
        const line = stringOf(tokens[at]);
        return line === undefined ? undefined : lines.push(line.trim()) && at + 1;
      });
    });
  const extras = (found: List[]): Reader =>
    orVariable((start) =>
      items(start, ["{}"], (at) => {
        const name = stringOf(tokens[at]);
        return name && !name.includes(":") && tokens[at + 1] === ":"
          ? list(found, name)(at + 2)
          : undefined;
      }),
    );

  for (const [key, reader] of [
    ["install_requires", list],
    ["extras_require", extras],
  ] as const) {
    const isArgument = (it: string, at: number): boolean =>
      it === key && /^[(,]=$/.test(`${tokens[at - 1]}${tokens[at + 1]}`);
    const at = tokens.findIndex(isArgument);
    const found: List[] = [];
    const end =
      at >= 0 && at === tokens.findLastIndex(isArgument) ? reader(found)(at + 2) : undefined;

    if (end !== undefined && /^[,)]$/.test(tokens[end] ?? "")) lists.push(...found);
    else isComputed ||= text.includes(key);
  }
  return { lists, isComputed };
}

function stringOf(token = ""): string | undefined {
  return /^(["'])(?!\1\1)([^\\]*)\1$/.exec(token)?.[2];
}
