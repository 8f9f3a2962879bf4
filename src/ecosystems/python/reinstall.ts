// An editable install follows the source, but keeps set-up's version, scripts and entry points.
import { posix } from "node:path";
import type { Change, Reinstall } from "../shared/dependencies.js";
import { isWithin, quote } from "../shared/package.js";
import { matchesAny } from "../shared/patterns.js";
import { isAside, type Tree, tableOf, textsOf, tomlOf, valueAt } from "../shared/tree.js";
import { declaredIn, PROJECT_FILES, REQUIREMENTS_FILES } from "./declared.js";
import { isFromTheIndex } from "./requirement.js";
import { settling } from "./settle.js";

/** Where a dynamic version is commonly read from. */
const VERSION_FILE = /(?:^|\/)(?:(?:__init__|__about__|_*version_*)\.py|version(?:\.txt)?)$/i;
const CHECKERS =
  /^(?:tool:)?(?:pytest|ruff|mypy|black|isort|flake8|coverage|pyright|pylint|tox|codespell)\b/;

const PYTHON = "~/.venv/bin/python -I";
const WHEELS = "~/.build-wheels";
const DEFAULT_BACKEND = ["setuptools"];
/** Backends ask for these only once they run. */
const ASKED_LATER = ["wheel", "editables"];

/** Does nothing unless set-up installed this folder. A failed build leaves that install in place. */
const SCRIPT = `import glob, json, os, subprocess, sys, sysconfig
from importlib.metadata import distributions
from urllib.parse import unquote, urlparse

site = sysconfig.get_path("purelib")
def is_here(path):
    return os.path.realpath(path) == os.path.realpath(".")
def installed():
    for it in distributions(path=[site]):
        url = json.loads(it.read_text("direct_url.json") or "{}").get("url", "")
        if url.startswith("file:") and is_here(unquote(urlparse(url).path)):
            yield it.metadata["Name"], (it.read_text("INSTALLER") or "").lower().startswith("poetry")
    for link in glob.glob(glob.escape(site) + "/*.egg-link"):
        if is_here(os.path.join(*open(link).read().splitlines())):
            yield os.path.basename(link)[:-9], False
def run(*words):
    if subprocess.call(words, env={**os.environ, "VIRTUAL_ENV": sys.prefix}):
        sys.exit(1)

old = dict(installed())
pip = [sys.executable, "-I", "-m", "pip", "--quiet"]
install = [*pip, "install", "--no-index", "--find-links", sys.argv[1], "--no-deps", "-e", "."]
poetry = os.path.expanduser("~/.poetry/bin/python")
by_poetry = any(old.values()) and os.path.exists(poetry)
if by_poetry:
    install = [poetry, "-I", "-m", "poetry", "install", "--only-root", "--no-interaction"]
if old:
    run(*install)
    # Poetry leaves old scripts behind, and pip a project that had another name.
    if by_poetry or dict(installed()).keys() != old.keys():
        run(*pip, "uninstall", "--yes", *old)
        run(*install)
`;

export async function reinstalls(change: Change): Promise<Reinstall[]> {
  const projects = await outdatedProjects(change);
  return [...projects, ...(await settling(change, projects))];
}

async function outdatedProjects({
  changed,
  start: before,
  now: after,
}: Change): Promise<Reinstall[]> {
  const own = changed.filter((path) => !isAside(path));
  const versionFiles = own.filter((path) => VERSION_FILE.test(path));
  const dirs = new Set(own.flatMap((it) => projectOf(before, it) ?? []));
  const found: Reinstall[] = [];

  for (const dir of dirs) {
    const files = versionFiles.filter((path) => projectOf(before, path) === dir);
    const [was, now] = [
      await describe(before, dir, files, own),
      await describe(after, dir, files, own),
    ];
    if (!was.isPackage || !now.isPackage || was.all === now.all) continue;

    // The base's backend shows whether a failure is the change's doing.
    const downloads = [was.backend, now.backend, ASKED_LATER].map(download);
    found.push({
      dir,
      title: `the Python project in ${dir}/`,
      fetch: `test ! -d ~/.venv || { ${[...new Set(downloads)].join("; ")}; true; }`,
      command: `test ! -d ~/.venv || ${PYTHON} -c ${quote(SCRIPT)} ${WHEELS}`,
      isVital: was.vital !== now.vital,
    });
  }
  return found;
}

/** Wheels only, which are not installed. One that is missing shows when the project is built. */
function download(requirements: readonly string[]): string {
  const words = requirements.filter(isFromTheIndex).map(quote).join(" ");
  return words
    ? `${PYTHON} -m pip download --quiet --only-binary :all: --dest ${WHEELS} ${words}`
    : "true";
}

function projectOf(tree: Tree, path: string): string | undefined {
  const dir = posix.dirname(path);
  if (PROJECT_FILES.some((name) => tree.has(dir, name))) return dir;
  return dir === "." ? undefined : projectOf(tree, dir);
}

interface Description {
  isPackage: boolean;
  backend: string[];
  /** Whatever a build backend may read. */
  all: string;
  /** The name, version, scripts, entry points and whatever requirements are computed from. */
  vital: string;
}

async function describe(
  tree: Tree,
  dir: string,
  versionFiles: string[],
  changed: string[],
): Promise<Description> {
  const [toml = "", program = "", cfg = ""] = await Promise.all(
    PROJECT_FILES.map((name) => tree.text(dir, name)),
  );
  const pyproject = tomlOf(toml);
  const [project, build] = [valueAt(pyproject, "project"), valueAt(pyproject, "build-system")];
  const poetry = valueAt(pyproject, "tool", "poetry");
  const tools = Object.entries(tableOf(valueAt(pyproject, "tool"))).filter(
    ([name]) => !CHECKERS.test(name),
  );
  const sections = cfg.split(/^\[/m).filter((it) => !CHECKERS.test(it));

  const isStatic = valueAt(project, "version") ?? valueAt(poetry, "version");
  const sources = isStatic ? [] : await Promise.all(versionFiles.map((it) => tree.text(it)));
  const versions = sources.flatMap(
    (text) => text.match(/^(?:_*version\w* *[:=].*|v?\d+\.\d\S*)$/gim) ?? [],
  );

  const computedFrom = await sourcesOfRequirements(tree, dir, changed);

  const keys = ["name", "version", "scripts", "gui-scripts", "entry-points", "plugins"];
  const vital = [
    [project, poetry].map((table) => keys.map((key) => valueAt(table, key))),
    `${program}\n${sections.join("")}`.match(
      /\b(?:name|version) *= *[^,\n]*|[\w.-]+ *= *[\w.]+:[\w.]+/g,
    ),
    versions,
    computedFrom,
  ];

  return {
    isPackage: Boolean(project || build || poetry || program),
    backend: build ? textsOf(valueAt(build, "requires")) : DEFAULT_BACKEND,
    all: JSON.stringify([project, build, tools, program, sections, versions, computedFrom]),
    vital: JSON.stringify(vital),
  };
}

/** Where only a build can tell the requirements: setup.py, and the changed files that it may read. */
async function sourcesOfRequirements(
  tree: Tree,
  dir: string,
  changed: string[],
): Promise<string[]> {
  const texts = await Promise.all(PROJECT_FILES.map((name) => tree.text(dir, name)));
  if (!PROJECT_FILES.some((name, at) => declaredIn(name, texts[at] ?? "").isComputed)) return [];

  const words = new Set(texts.join("\n").match(/[\w-]+/g));
  const read = changed.filter((path) => {
    const { name, ext } = posix.parse(path);
    const isNamed = words.has(name) && /req|dep/i.test(path) && ext !== ".md";
    return isWithin(dir, path) && (isNamed || matchesAny(REQUIREMENTS_FILES, path));
  });
  return Promise.all([posix.join(dir, "setup.py"), ...read].map((path) => tree.text(path)));
}
