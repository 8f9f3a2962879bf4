import { posix } from "node:path";
import { isWithin, NOTHING, type Package, pathArguments, quote, when } from "../shared/package.js";
import { foldersWith, type Tree, tableOf, textsOf, tomlOf, valueAt } from "../shared/tree.js";
import { inRange, requirement } from "../shared/versions.js";
import { pythonCi } from "./ci.js";
import { installOf, PIP, readPins } from "./pins.js";
import { PYTHON } from "./tools.js";

export const UV_SYNC = "uv sync --inexact --all-packages --python ~/.venv/bin/python";

/** Outside the checkout, where no linter walks into it. Every command has it on its PATH. */
export const VIRTUALENV = "test -d ~/.venv || python3 -m venv ~/.venv";
const POETRY = "python3 -m venv ~/.poetry && ~/.poetry/bin/pip install --quiet poetry";

/** Puts Poetry on the PATH, and points `poetry run` at the shared virtualenv. */
const POETRY_COMMAND =
  "mkdir -p ~/.local/bin && printf '%s\\n' '#!/bin/sh' " +
  `'VIRTUAL_ENV=$HOME/.venv exec "$HOME/.poetry/bin/python" -m poetry "$@"' ` +
  "> ~/.local/bin/poetry && chmod +x ~/.local/bin/poetry";

/** Names of the extras, groups and requirements files that checks need. */
export const FOR_CHECKS = /^(?:dev|develop|development|tests?|testing|lint|typing|types)$/;
/** setup.py is asked for these, whichever it has. */
export const USUAL_EXTRAS = ["dev", "test", "tests", "testing"];
const REQUIREMENTS =
  /^(?:(?:(?:dev|tests?)[-_])?requirements(?:[-_](?:dev|tests?|testing))?|requirements\/(?:base|dev|tests?|testing)|tests?\/requirements)\.txt$/;
/** Options that pytest always takes, with the lines that they wrap over. */
const ADDOPTS = /^\s*addopts\s*=.*(?:\n[ \t"'-].*)*/m;
const DECLARING = ["pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini"];
const TEST_FILE = /(?:^|\/)(?:test[^/]*|[^/]*_test)\.py$/;

interface Folder {
  dir: string;
  /** From `dir`. */
  paths: string[];
  pyproject: unknown;
  /** Everything that declares a dependency or sets up a tool, as one text. */
  declared: string;
}

export async function detectPython(tree: Tree, workflows: string): Promise<Package[]> {
  const dirs = foldersWith(tree, "pyproject.toml", "setup.py", "setup.cfg", "requirements.txt");
  const isBare =
    dirs.length === 0 && tree.paths.some((it) => /^(?:tests?\/)?test[^/]*\.py$/.test(it));
  const packages: Package[] = [];

  for (const dir of isBare ? ["."] : dirs) {
    // A uv workspace is installed and tested from its root.
    const isMember = packages.some((it) => it.installer === "uv" && isWithin(it.dir, dir));
    if (isMember && !tree.has(dir, "uv.lock")) continue;

    const folder = await readFolder(tree, dir);
    const isUsed = folder.paths.some((it) => (dir === "." ? /\.py$/ : TEST_FILE).test(it));
    if (isUsed) packages.push(await packageOf(tree, folder, workflows));
  }
  return packages;
}

async function readFolder(tree: Tree, dir: string): Promise<Folder> {
  const paths = tree.paths.filter((it) => isWithin(dir, it)).map((it) => posix.relative(dir, it));
  const names = [...DECLARING, ...requirementsFiles(paths)];
  const texts = await Promise.all(names.map((name) => tree.text(dir, name)));

  return { dir, paths, pyproject: tomlOf(texts[0] ?? ""), declared: texts.join("\n") };
}

async function packageOf(tree: Tree, folder: Folder, workflows: string): Promise<Package> {
  const { dir, paths, pyproject, declared } = folder;
  const tests = paths.filter((path) => TEST_FILE.test(path));
  const sample = await Promise.all(tests.slice(0, 5).map((path) => tree.text(dir, path)));
  const usesPytest =
    /\bpytest\b/.test(declared + workflows) ||
    paths.some((path) => /(?:^|\/)(?:conftest\.py|pytest\.ini)$/.test(path)) ||
    sample.some((text) => /^(?:import pytest|def test_)/m.test(text));

  const { installer, tools, install } = installation(folder);
  const linters = lintersOf(folder, workflows);
  const pins = await readPins(tree, dir, workflows);
  const needed = [...when(usesPytest, "pytest"), ...linters.map(([module]) => module)];
  const fillIn = needed.map((it) => installOf(it, pins));
  const usesUv =
    installer === "pip" && /\buv run\b|^\[tool\.uv\b/m.test(`${declared}\n${workflows}`);

  const compiled = await compiledParts(tree, folder);

  const pytest = "python3 -m pytest -rA --show-capture=no";
  const whole = usesPytest
    ? `${pytest} --maxfail=0 --continue-on-collection-errors`
    : unittestDiscovery(paths, tests);
  const focused = usesPytest
    ? `${pytest}${/--cov\b/.test(ADDOPTS.exec(declared)?.[0] ?? "") ? " --no-cov" : ""}`
    : "python3 -m unittest -v";

  return {
    ...NOTHING,
    ecosystem: "python",
    dir,
    installer,
    needs: [
      await requirement(
        tree,
        dir,
        PYTHON,
        inRange("python", pythonRange(pyproject), "pyproject.toml"),
      ),
    ],
    tools: [VIRTUALENV, ...tools, ...when(usesUv, `${PIP} uv`)],
    install: [...compiled.install, ...install, ...fillIn],
    build: compiled.build,
    checks: [
      ...linters.map((words) => `python3 -m ${words.join(" ")}`),
      ...when(tests.length > 0, whole),
    ],
    ci: await pythonCi(tree, dir, { pins, declared, isLocked: installer !== "pip" }),
    focus(testPaths) {
      const files = testPaths.filter((path) => TEST_FILE.test(path));
      return when(files.length > 0, `${focused} ${pathArguments(files)}`);
    },
  };
}

export function extrasForChecks(pyproject: unknown): string[] {
  return forChecks(valueAt(pyproject, "project", "optional-dependencies"));
}

function forChecks(table: unknown): string[] {
  return Object.keys(tableOf(table)).filter((name) => FOR_CHECKS.test(name));
}

function installation({
  paths,
  pyproject,
  declared,
}: Folder): Pick<Package, "installer" | "tools" | "install"> {
  const groups = forChecks(valueAt(pyproject, "dependency-groups"));
  const extras = extrasForChecks(pyproject);

  if (paths.includes("uv.lock")) {
    const options = [
      ...groups.map((it) => `--group ${it}`),
      ...extras.map((it) => `--extra ${it}`),
    ];
    const install = [[UV_SYNC, "--frozen", ...options].join(" ")];
    return { installer: "uv", tools: [`${PIP} uv`], install };
  }
  if (paths.includes("poetry.lock") || valueAt(pyproject, "tool", "poetry")) {
    const install = ["VIRTUAL_ENV=~/.venv ~/.poetry/bin/poetry install --no-interaction"];
    return { installer: "poetry", tools: [`${POETRY} && ${POETRY_COMMAND}`], install };
  }

  // setup.py and setup.cfg cannot be asked without running them. pip only warns of an unknown extra.
  const isLegacy = paths.includes("setup.py");
  const wanted = isLegacy && /extras_require/.test(declared) ? USUAL_EXTRAS : extras;
  const isPackage = isLegacy || valueAt(pyproject, "project") || valueAt(pyproject, "build-system");
  const words = [
    ...when(isPackage, `-e ${quote(wanted.length > 0 ? `.[${wanted.join(",")}]` : ".")}`),
    ...groups.map((name) => `--group ${name}`),
  ];

  const files = requirementsFiles(paths).map((path) => `-r ${path}`);

  // The project goes last and by itself, since a pinned tool may need a release of it.
  const install = [
    ...when(groups.length > 0, `${PIP} 'pip>=25.1'`),
    ...when(files.length > 0, `${PIP} ${files.join(" ")}`),
    ...when(words.length > 0, `${PIP} ${words.join(" ")}`),
  ];
  return { installer: "pip", tools: [], install };
}

/** What set-up compiled is stale once the agent has edited the source of an extension module. */
async function compiledParts(
  tree: Tree,
  { dir, pyproject }: Folder,
): Promise<Pick<Package, "install" | "build">> {
  if (!/\bext_modules\b/.test(await tree.text(dir, "setup.py"))) return { install: [], build: [] };

  const needs = ["setuptools", ...textsOf(valueAt(pyproject, "build-system", "requires"))];
  return {
    install: [`${PIP} ${needs.map(quote).join(" ")}`],
    build: [
      "python3 setup.py --quiet build_ext --inplace --force --build-temp /tmp/ext --build-lib /tmp/ext",
    ],
  };
}

export function requirementsFiles(paths: readonly string[]): string[] {
  return paths.filter((path) => REQUIREMENTS.test(path));
}

/** Each is a module and its arguments. A linter counts if a workflow runs it or it has settings. */
function lintersOf({ paths, pyproject }: Folder, workflows: string): [string, ...string[]][] {
  const isThere = (name: string): boolean =>
    paths.some((path) => `${path}/`.startsWith(posix.normalize(`${name}/`)));
  const settings = (name: string): unknown => valueAt(pyproject, "tool", name);
  const steps = workflows.replace(/^.*\binstall\b.*$/gm, "");
  const mypyFiles = /\bmypy((?: [\w./-]+)*)$/m.exec(steps);
  const ruffFiles =
    /\bruff check((?: [\w./][\w./-]*)+)$/m.exec(steps)?.[1]?.trim().split(" ") ?? [];

  const linters: [string, ...string[]][] = [];
  if (valueAt(settings("mypy"), "files")) linters.push(["mypy", "--cache-dir=/tmp/mypy"]);
  else if (mypyFiles?.[1]) linters.push(["mypy", "--cache-dir=/tmp/mypy", mypyFiles[1].trim()]);

  if (settings("ruff") || paths.includes("ruff.toml") || /\bruff check\b/.test(workflows)) {
    linters.push(["ruff", "check", "--no-fix", "--no-cache", ...ruffFiles.filter(isThere)]);
  } else if (paths.includes(".flake8")) {
    linters.push(["flake8"]);
  }
  return linters;
}

/** Discovery does not enter a folder that is no package. */
function unittestDiscovery(paths: readonly string[], tests: readonly string[]): string {
  const folder = ["tests", "test"].find(
    (it) => tests.some((path) => isWithin(it, path)) && !paths.includes(`${it}/__init__.py`),
  );
  return `python3 -m unittest discover -v${folder ? ` -s ${folder}` : ""}`;
}

/** Python's version specifiers as a semver range. Exclusions are dropped. */
function pythonRange(pyproject: unknown): string {
  const [specifiers = ""] = [
    ...textsOf(valueAt(pyproject, "project", "requires-python")),
    ...textsOf(valueAt(pyproject, "tool", "poetry", "dependencies", "python")),
  ];

  return specifiers
    .split(",")
    .map((it) => it.replaceAll(" ", ""))
    .filter((it) => !it.startsWith("!="))
    .map((it) =>
      it
        .replace(/^~=(?=\d+\.\d+$)/, "^")
        .replace(/^~=/, "~")
        .replace(/^==/, ""),
    )
    .map((it) => it.replace(/^>(?=\d)/, ">="))
    .join(" ");
}
