// How uv fetches without a build backend, which its --no-build still allows to editable projects.
import { posix } from "node:path";
import { stringify } from "smol-toml";
import { quote } from "../shared/package.js";
import { tableOf, textsOf, tomlOf, valueAt } from "../shared/tree.js";
import { extrasForChecks, UV_SYNC } from "./detect.js";

const PYTHON = "--python ~/.venv/bin/python";
const LOCK = `uv lock --no-build ${PYTHON}`;
/** An upgrade, if of nothing, skips a look at the old lockfile that --no-build fails in uv 0.12. */
const RELOCK = `${LOCK} --upgrade-package forge-upgrades-nothing`;
const SCRIPT = "forge-uv-fetch.sh";

/** No module has this name, so whatever uv sets out to build fails. */
const NO_BACKEND = { requires: [], "build-backend": "forge_runs_no_build_backend" };

/** Settings that make an exception to --no-build, or give a build other packages. */
const FOR_BUILDS = /^(?:no-binary|no-build|extra-build)/;

/** Ends a version that is only lent to a project, so that it can be taken out of the lockfile. */
const LENT = "+lent.by.forge";

export const UV_FETCH = `sh ${SCRIPT}`;

/** Every pyproject.toml without its backend, and the script that fetches for the project in `dir`. */
export function uvStandIns(dir: string, files: ReadonlyMap<string, string>): Map<string, string> {
  const named = (name: string) => [...files].filter(([path]) => posix.basename(path) === name);
  const built = new Set(named("uv.lock").flatMap(([path, text]) => builtFolders(path, text)));
  const standIns = new Map<string, string>();
  const lending: string[] = [];

  for (const [path, text] of named("pyproject.toml")) {
    const pyproject = tomlOf(text);
    standIns.set(path, stringify(withoutBackend(pyproject, built.has(posix.dirname(path)))));

    const [name] = textsOf(valueAt(pyproject, "project", "name"));
    if (name && dynamicFields(pyproject).includes("version")) {
      lending.push(`lend ${quote(name)} ${quote(`./${posix.relative(dir, path)}`)}`);
    }
  }

  const extras = extrasForChecks(tomlOf(files.get(posix.join(dir, "pyproject.toml")) ?? ""));
  return standIns.set(posix.join(dir, SCRIPT), script(lending, extras));
}

/** Those that a lockfile depends on. */
export function dynamicFields(pyproject: unknown): string[] {
  return textsOf(valueAt(pyproject, "project", "dynamic")).filter((it) =>
    /^(?:version|(?:optional-)?dependencies|requires-python)$/.test(it),
  );
}

function builtFolders(path: string, lockfile: string): string[] {
  return [...lockfile.matchAll(/^source = \{ (?:editable|directory) = "(.*)" \}/gm)].map(
    ([, folder = ""]) => posix.join(posix.dirname(path), folder),
  );
}

/** One that names no backend gets ours too, or it would get setuptools. */
function withoutBackend(pyproject: unknown, isBuilt: boolean): Record<string, unknown> {
  const project = valueAt(pyproject, "project");
  const settings = Object.entries(tableOf(valueAt(pyproject, "tool", "uv")));
  const isPackage = isBuilt || valueAt(pyproject, "build-system");

  return {
    "build-system": NO_BACKEND,
    project: project && { ...tableOf(project), dynamic: dynamicFields(pyproject) },
    "dependency-groups": valueAt(pyproject, "dependency-groups"),
    tool: {
      uv: {
        ...(!isPackage && { package: false }),
        ...Object.fromEntries(settings.filter(([key]) => !FOR_BUILDS.test(key))),
      },
    },
  };
}

/**
 * uv can check a lockfile without knowing a dynamic version, but not write one. It is lent the
 * version that set-up installed, since a dependency may ask for a range of the project's own.
 */
function script(lending: readonly string[], extras: readonly string[]): string {
  return String.raw`set -e
edit() { sed "$1" "$2" > "$2.new"; mv "$2.new" "$2"; }
lend() {
  version=$(uv pip show ${PYTHON} -- "$1" 2> /dev/null | sed -n 's/^Version: \([^+]*\).*/\1/p')
  test -n "$version" || version=0
  edit 's/^dynamic = \[ "version" \]$/version = "'"$version"'${LENT}"/' "$2"
}

if ! ${LOCK} --check 2> /dev/null; then
  ${lending.join("\n")}
  ${RELOCK}
  edit '/^version = ".*${LENT}"$/d' uv.lock
fi
${UV_SYNC} --frozen --all-groups --no-build --no-install-local ${extras.map((it) => `--extra ${it}`).join(" ")}
`;
}
