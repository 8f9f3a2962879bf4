import { posix } from "node:path";
import semver from "semver";
import { type Client, detectWith, type Folder } from "../node/detect.js";
import { parseManifest } from "../node/manifest.js";
import { reachedBy } from "../node/script-calls.js";
import { isWithin, ownerOf, type Package, pathArguments, when } from "../shared/package.js";
import { type Tree, textsOf } from "../shared/tree.js";

export const LOCKFILES = ["bun.lock", "bun.lockb"];
const RIVAL_LOCKFILES = ["package-lock.json", "pnpm-lock.yaml", "yarn.lock"];

const TEST_FILE = /[._](?:test|spec)\.[cm]?[jt]sx?$/;
const TEST_SCRIPTS = ["test", "test:ci", "test:unit", "test:run"];

export async function detectBun(tree: Tree): Promise<Package[]> {
  const packages = await detectWith(tree, clientOf);
  const tested = new Set(
    tree.paths.filter((path) => TEST_FILE.test(path)).map((path) => ownerOf(packages, path)),
  );
  const scripts = new Map<Package, string>();
  for (const it of packages) scripts.set(it, await testScriptsOf(tree, it.dir));

  return packages.map((it) => {
    // Bun's runner needs no script, unless one around it does the testing.
    const isScripted = packages.some((other) => isWithin(other.dir, it.dir) && scripts.get(other));
    const isBare = !isScripted && tested.has(it);
    const usesRunner = isBare || /\bbun (?:-\S+ )*test\b/.test(scripts.get(it) ?? "");

    return {
      ...it,
      ecosystem: "bun",
      checks: [...it.checks, ...when(isBare, "bun test")],
      focus: usesRunner ? focus : it.focus,
    };
  });
}

/** Beside another client's lockfile, Bun's may be one contributor's, so the manifest must say. */
async function clientOf(tree: Tree, { dir, manifest }: Folder): Promise<Client | undefined> {
  const [named, wanted] = (textsOf(manifest.packageManager)[0] ?? "").split(/[@+]/);
  const locked = LOCKFILES.some((it) => tree.has(dir, it));
  const isAlone = locked && !RIVAL_LOCKFILES.some((it) => tree.has(dir, it));
  if (named ? named !== "bun" : !isAlone) return undefined;

  const version =
    semver.valid(wanted) ?? semver.valid((await tree.text(dir, ".bun-version")).trim());
  return {
    installer: "bun",
    name: "bun",
    launcher: "bun x",
    provider: `bun@${version ?? 1}`,
    install: `bun install ${locked ? "--frozen-lockfile" : "--no-save"}`,
    locked,
  };
}

async function testScriptsOf(tree: Tree, dir: string): Promise<string> {
  const { scripts = {} } = parseManifest(Buffer.from(await tree.text(dir, "package.json"))) ?? {};
  const reached = TEST_SCRIPTS.flatMap((name) => [...reachedBy(name, scripts)]);
  return reached.map((name) => scripts[name]).join("\n");
}

/** Without `./`, Bun takes a path for a part of any file's name. */
function focus(paths: readonly string[]): string[] {
  const files = paths.filter((it) => TEST_FILE.test(it)).map((it) => `./${posix.normalize(it)}`);
  return when(files.length > 0, `bun test ${pathArguments(files)}`);
}
