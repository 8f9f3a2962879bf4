// The versions of its linters that a project asks for, outside its own dependencies.
import { readHooks } from "../shared/pre-commit.js";
import type { Tree } from "../shared/tree.js";

export const PIP = "python3 -m pip install --quiet";

/** The programs of the package `pre-commit-hooks`, by their hooks' ids. */
export const BASIC_HOOKS: Readonly<Record<string, { program: string; type: string }>> = {
  "trailing-whitespace": { program: "trailing-whitespace-fixer", type: "text" },
  "end-of-file-fixer": { program: "end-of-file-fixer", type: "text" },
  "fix-byte-order-marker": { program: "fix-byte-order-marker", type: "text" },
  "check-merge-conflict": { program: "check-merge-conflict", type: "text" },
  "debug-statements": { program: "debug-statement-hook", type: "python" },
  "check-ast": { program: "check-ast", type: "python" },
  "check-json": { program: "check-json", type: "json" },
  "check-toml": { program: "check-toml", type: "toml" },
  "check-yaml": { program: "check-yaml", type: "yaml" },
};
export const BASIC_PACKAGE = "pre-commit-hooks";

interface Pin {
  version: string;
  /** A lockfile may hold several versions, and its installer knows best which one fits. */
  locked?: boolean;
}

export type Pins = ReadonlyMap<string, Pin>;

/** A lockfile's version wins, since set-up installs it. Then a workflow's, tox's and a hook's. */
export async function readPins(tree: Tree, dir: string, workflows: string): Promise<Pins> {
  const hooks = (await readHooks(tree)).flatMap(({ id, version }) => {
    const name = Object.hasOwn(BASIC_HOOKS, id) ? BASIC_PACKAGE : id.split("-")[0];
    return name && version ? [[name, { version }] as const] : [];
  });
  const written = `${await tree.text(dir, "tox.ini")}\n${workflows}`;
  const named = [...written.matchAll(/(?<![\w-])([a-z][\w-]*) ?== ?(\d[\w.]*\w)(?![\w.*])/g)];
  const pins = new Map<string, Pin>([
    ...hooks,
    ...named.map(([, name = "", version = ""]) => [name, { version }] as const),
  ]);

  for (const lockfile of ["uv.lock", "poetry.lock"]) {
    const locked = (await tree.text(dir, lockfile)).matchAll(
      /^name = "(.+)"\r?\nversion = "([\w.]+)"/gm,
    );
    for (const [, name = "", version = ""] of locked) pins.set(name, { version, locked: true });
  }

  // A matrix of old releases of the test runner pins nothing.
  pins.delete("pytest");
  return pins;
}

export function installOf(name: string, pins: Pins): string {
  const pin = pins.get(name);
  const install = `${PIP} ${name}${pin ? `==${pin.version}` : ""}`;

  return pin && !pin.locked
    ? install
    : `python3 -m pip show --quiet ${name} 2> /dev/null || ${install}`;
}
