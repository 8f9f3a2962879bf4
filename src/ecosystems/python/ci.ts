import { posix } from "node:path";
import {
  type CiReader,
  type DryRun,
  type HookCommand,
  left,
  optionIn,
  PREPARATION,
  type Reading,
  TESTS,
} from "../shared/ci.js";
import { quote, when } from "../shared/package.js";
import { asArgument } from "../shared/shell.js";
import { type Tree, tomlOf } from "../shared/tree.js";
import { BASIC_HOOKS, BASIC_PACKAGE, installOf, PIP, type Pins } from "./pins.js";
import { type PytestSettings, readPytest, selectionOf } from "./pytest-calls.js";
import { type Environment, hatchScript, readTox, type Tox } from "./task-runners.js";

const LINTER =
  /^(?:ruff|black|isort|flake8|mypy|pylint|pyflakes|pycodestyle|pydocstyle|codespell|bandit|yamllint|vulture|ty)$/;
const FIXING =
  /^--(?:fix|unsafe-fixes|exit-non-zero-on-fix|show-fixes|write-changes|install-types|non-interactive)$/;
const INSTALLS = /^(?:pip3?|ensurepip|venv|virtualenv|pipx|uv|poetry|pdm|pipenv|hatch|coverage)$/;

const PINNED = /^([a-z][\w.-]*)(?:\[[\w,-]+\])?[=~]=\d[\w.*]*$/i;

/** The options of `uv run` and its like that take a value. */
const TAKES_VALUE =
  /^(?:--(?:group|only-group|extra|with|python|from|package|spec|resolution)|-p)$/;
const USUAL_ENVIRONMENT =
  /^(?:lint(?:ing|ers)?|style|typing|types?|type-?check|mypy|flake8|ruff|pep8)$/;

interface PythonPackage {
  pins: Pins;
  /** A lockfile says what the tests need. */
  isLocked: boolean;
  /** Everything that declares a dependency, as one text. */
  declared: string;
  pyproject: unknown;
  tox: Tox | undefined;
  pytest: PytestSettings;
  /** From the package to the folder of the call. */
  from: string;
}

export async function pythonCi(
  tree: Tree,
  dir: string,
  known: Pick<PythonPackage, "pins" | "isLocked" | "declared">,
): Promise<CiReader> {
  const pyproject = tomlOf(await tree.text(dir, "pyproject.toml"));
  const tox = await readTox(tree, dir, pyproject);
  const pytest = await readPytest(tree, dir, pyproject);
  const usual = ["py", ...(tox?.names ?? []).filter((it) => USUAL_ENVIRONMENT.test(it))];

  return {
    read: (words, from = ".") => read(words, { ...known, pyproject, tox, pytest, from }),
    usual: tox
      ? usual.map((it) => ({ source: posix.join(dir, tox.file), script: `tox -e ${it}` }))
      : [],
    hooks: hooks(),
    action,
    pinnedBy: (words) => (known.isLocked ? [] : pinnedBy(words, known.declared)),
    installerVariables: [/^(?:UV|PIP|POETRY|TOX)_?|^VIRTUAL_ENV=/],
  };
}

function hooks(): Record<string, HookCommand> {
  const install = (names: readonly string[]): string[] =>
    optional(names.filter((it) => /^[a-z][^@/]*$/i.test(it)).map(quote));
  const linter = (line: string, walks = true): HookCommand => ({
    line,
    types: ["python"],
    walks,
    install,
  });
  const basic = Object.entries(BASIC_HOOKS).map(([id, { program, type }]) => [
    id,
    { line: program, types: [type] },
  ]);

  return {
    ruff: linter("ruff check --force-exclude"),
    "ruff-check": linter("ruff check --force-exclude"),
    "ruff-format": linter("ruff format --force-exclude"),
    black: linter("black"),
    "black-jupyter": linter("black"),
    isort: linter("isort --filter-files"),
    flake8: linter("flake8"),
    mypy: linter("mypy --ignore-missing-imports --scripts-are-modules", false),
    pydocstyle: linter("pydocstyle", false),
    codespell: { line: "codespell", types: ["text"] },
    yamllint: { line: "yamllint", types: ["yaml"] },
    ...Object.fromEntries(basic),
  };
}

/** The linters have their pins already, and the installers' own versions do not matter. */
function pinnedBy(words: readonly string[], declared: string): string[] {
  if (!/(?:^| )pip3? install /.test(words.join(" "))) return [];

  const names = new Set(declared.toLowerCase().match(/[\w.-]+/g));
  return words.flatMap((word) => {
    const name = PINNED.exec(word)?.[1]?.toLowerCase() ?? "";
    const isUsed = names.has(name) && !LINTER.test(name) && !INSTALLS.test(name);

    // A release from before this Python would be compiled, slowly and mostly in vain.
    return isUsed ? optional([quote(word), `--only-binary ${name}`]) : [];
  });
}

function action(name: string, inputs: Readonly<Record<string, string>>): string | undefined {
  const { version = "", src = ".", args = "check", options = "--check" } = inputs;
  const pinned = (tool: string): string =>
    /^\d[\w.]*$/.test(version) ? `uvx ${tool}@${version}` : tool;

  if (name.endsWith("/ruff-action")) return `${pinned("ruff")} ${args} ${src}`;
  return name === "psf/black" ? `${pinned("black")} ${options} ${src}` : undefined;
}

function read(words: readonly string[], place: PythonPackage): Reading | undefined {
  const [first = "", ...rest] = words;
  const program = first.replace(/^(?:\.\/)?\.?venv\/bin\//, "");
  const line = [program, ...rest].join(" ");

  if (/^(?:python[\d.]*|coverage run) (?:-\S+ |dev )*-m /.test(line)) {
    return read(rest.slice(rest.indexOf("-m") + 1), place);
  }
  if (/^py\.?test$/.test(program)) return readPytestCall(rest, place);
  if (/^(?:unittest|hatch test)(?: |$)/.test(line)) return { kind: "check", suite: TESTS };
  if (/^(?:uvx|uv tool run|pipx run) /.test(line)) return readDownloaded(words, place);
  if (/^hatch run /.test(line))
    return wrapperOf(rest[1] ?? "", hatchScript(place.pyproject, rest.slice(1)), !place.isLocked);
  if (/^(?:uv|poetry|pdm|pipenv) run /.test(line)) {
    return {
      kind: "wrapper",
      name: "run",
      script: afterOptions(rest.slice(1)).map(quote).join(" "),
    };
  }
  if (program === "doctest") {
    return { kind: "check", suite: line, command: `python3 -m ${words.map(asArgument).join(" ")}` };
  }
  if (program === "tox") return readToxCall(rest, place);
  if (program === "pre_commit") return PREPARATION;
  if (/^(?:twine upload|\w+ publish)\b/.test(line)) return left("publishes");
  if (/^(?:pyright|build|pip-audit|(?:uv|poetry|hatch) build|uv lock)(?: |$)/.test(line))
    return left("network");
  if (/^(?:poetry check|hatch fmt|coverage report.*--fail-under)/.test(line))
    return left("no_check");

  return INSTALLS.test(program) ? PREPARATION : readLinter(program, rest, place.pins);
}

function readPytestCall(args: readonly string[], { from, pytest, pins }: PythonPackage): Reading {
  const { extras, command } = selectionOf(args, from, pytest);
  if (!command) return { kind: "check", suite: TESTS, extras };

  const install = [installOf("pytest", pins)];
  return { kind: "check", suite: TESTS, extras, command, isAddition: true, install };
}

function afterOptions(words: readonly string[]): string[] {
  const start = words.findIndex(
    (it, at) => !it.startsWith("-") && !TAKES_VALUE.test(words[at - 1] ?? ""),
  );
  return start === -1 ? [] : words.slice(start);
}

/** `uvx ruff@0.6.9 check` downloads its program, so set-up does that instead. */
function readDownloaded(words: readonly string[], place: PythonPackage): Reading | undefined {
  const [spec = "", ...args] = afterOptions(
    words.slice(words[0] === "uvx" ? 1 : words.indexOf("run") + 1),
  );
  const [name = "", version = ""] = spec.split(/@|==/);
  const pins = /^\d[\w.]*$/.test(version)
    ? new Map([...place.pins, [name, { version }]])
    : place.pins;

  const reading = read([name, ...args], { ...place, pins });
  if (reading?.kind === "check") return { ...reading, unsafeAsWritten: true };
  return reading ?? (/^(?:pre-commit|prek)$/.test(name) ? PREPARATION : left("network"));
}

function readToxCall(args: readonly string[], { tox, isLocked }: PythonPackage): Reading {
  if (!tox) return left("elsewhere");
  if (args.includes("--notest")) return PREPARATION;

  const names = optionIn(args, "-e")?.split(",") ?? ["py", ...tox.listed];
  const [name = "py"] = names;
  if (names.length > 1) {
    return {
      kind: "wrapper",
      name: "tox",
      script: names.map((it) => `tox -e ${quote(it)}`).join("\n"),
    };
  }
  return wrapperOf(name, tox.environment(name), !isLocked || tox.names.includes(name));
}

function wrapperOf(
  name: string,
  { script, requirements }: Environment,
  installs: boolean,
): Reading {
  return { kind: "wrapper", name, script, install: installs ? optional(requirements) : [] };
}

/** What is missing then shows in the check that needs it, and stops no other. */
function optional(requirements: readonly string[]): string[] {
  return when(requirements.length > 0, `${PIP} ${requirements.join(" ")} || true`);
}

function readLinter(program: string, args: readonly string[], pins: Pins): Reading | undefined {
  if (Object.values(BASIC_HOOKS).some((it) => it.program === program)) {
    return {
      kind: "check",
      suite: program,
      install: [`${installOf(BASIC_PACKAGE, pins)} || true`],
      dryRun: dryRunOf(program),
    };
  }
  if (!LINTER.test(program)) return undefined;
  if (args.includes("--version")) return PREPARATION;

  const formats = program === "ruff" && args[0] === "format";
  const rewrites = formats || program === "black" || program === "isort";
  const onlyLooks = args.some(
    (it) => /^(?:--check(?:-only)?|-c)$/.test(it) || (formats && it === "--diff"),
  );
  const kept = args.filter((it) => !FIXING.test(it));
  const added = [
    ...when(rewrites && !onlyLooks, "--check"),
    ...when(program === "ruff" && !formats && !args.includes("--no-fix"), "--no-fix"),
    ...when(program === "ruff" && !args.includes("--no-cache"), "--no-cache"),
    ...when(program === "mypy", "--cache-dir=/tmp/mypy"),
  ];

  return {
    kind: "check",
    suite: formats ? "ruff format" : program,
    command: [program, ...kept.map(asArgument), ...added].join(" "),
    unsafeAsWritten: kept.length < args.length || (rewrites && !onlyLooks),
    install: [`${installOf(program, pins)} || true`],
    dryRun: dryRunOf(program),
  };
}

/** On two files, since some linters share several out among processes, and one not. */
function dryRunOf(program: string): DryRun {
  return {
    script: `touch a.py b.py && ${program} a.py b.py`,
    crash: /^Traceback \(most recent call last\):/m,
  };
}
