import { execFile, execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "vitest";
import { freshCheckout } from "../../src/project/checkouts.js";
import { measure } from "../../src/project/command.js";
import { createSandbox } from "../../src/project/machine.js";
import { supplyFor } from "../../src/project/supply.js";
import { writeFiles } from "../support/git.js";
import { hasBubblewrap, hasUv, testNeeding } from "../support/machine.js";
import { tempDir } from "../support/temp.js";
import { edited, repositoryOf } from "./fixture.js";
import { startIndex, WHEEL } from "./python-index.js";

const uvTest = testNeeding("bubblewrap and uv", hasBubblewrap && hasUv);

/** It tells the index when it is loaded, and reads the requirements as a real backend does. */
const backend = (url) => `${WHEEL}
import re, urllib.request
urllib.request.urlopen("${url}/backend-ran").read()
def build_editable(folder, config_settings=None, metadata_directory=None):
    listed = re.search("^dependencies = (.*)", open("pyproject.toml").read(), re.M)[1]
    return wheel(folder, "app", "1.5", {"app.pth": os.getcwd()}, eval(listed))
`;

const PACKAGES = `${WHEEL}
import shutil, tarfile
wheel(".", "uv", "1", {"uv-1.data/scripts/uv": open(shutil.which("uv"), "rb").read()})
wheel(".", "backend", "1", {"backend.py": sys.argv[1]})
wheel(".", "plugin", "1", {"plugin.py": ""}, ["app>=1,<2"])
for version in "12":
    wheel(".", "pad", version, {"pad.py": f"print('pad {version}')"})
with tarfile.open("source-1.tar.gz", "w:gz") as archive:
    archive.add(sys.argv[2], "source-1")
`;

const BUILD = '[build-system]\nrequires = ["backend"]\nbuild-backend = "backend"\n';

const pyproject = (dependencies = [], rest = BUILD, version = 'dynamic = ["version", "readme"]') =>
  `[project]\nname = "app"\n${version}\nrequires-python = ">=3.8"\n` +
  `dependencies = ${JSON.stringify(dependencies)}\n${rest}`;

/** A project that is set up from an index on loopback, which has this machine's uv too. */
async function setUpWith(manifest = pyproject(), members = {}) {
  const [dir, source] = [tempDir(), tempDir()];
  let backendRuns = 0;

  const { url, listed } = await startIndex(dir, () => backendRuns++);
  writeFiles(source, { "pyproject.toml": BUILD });
  execFileSync("python3", ["-c", PACKAGES, backend(url), source], { cwd: dir });

  const env = { PIP_INDEX_URL: `${url}/simple`, UV_DEFAULT_INDEX: `${url}/simple` };
  const sandbox = await createSandbox({ kind: "bubblewrap", registries: { hosts: [listed], env } });

  /** The lockfile that a developer gets, whose uv runs the backend. */
  async function lockOf(text, ...options) {
    const cwd = tempDir();
    writeFiles(cwd, { "pyproject.toml": text, ...members });
    const own = { PATH: process.env.PATH, HOME: tempDir(), ...env };
    await promisify(execFile)("uv", ["lock", ...options], { cwd, env: own });
    return readFileSync(join(cwd, "uv.lock"), "utf8");
  }

  const files = { "pyproject.toml": manifest, "uv.lock": await lockOf(manifest), "app.py": "" };
  const run = await repositoryOf({ ...files, ...members }, sandbox).begin();
  expect(run.log?.output).toBeUndefined();

  async function change(edits, command = "python3 -m pad") {
    backendRuns = 0;
    const { tree, commit } = await edited(run, edits);
    const { status, output } = await measure(run, await freshCheckout(run, commit), command);
    const lockfile = (await supplyFor(run, tree)).lockfiles?.get("uv.lock")?.toString();
    return { status, output: output.trim(), lockfile, backendRuns };
  }
  return { change, lockOf, backendRuns };
}

uvTest("with a dynamic version, a change's own lockfile is installed with no backend", async () => {
  const { change, lockOf, backendRuns } = await setUpWith();
  expect(backendRuns).toBeGreaterThan(0);

  const manifest = pyproject(["pad"]);
  const edits = { "pyproject.toml": manifest, "uv.lock": await lockOf(manifest, "-P", "pad==1") };
  const result = { status: "passed", lockfile: undefined, backendRuns: 0 };

  expect(await change(edits)).toEqual({ ...result, output: "pad 1" });
  expect(await change(edits, "cat pyproject.toml; ls")).toEqual({
    ...result,
    output: `${manifest}app.py\npyproject.toml\nuv.lock`,
  });
});

uvTest(
  "an outdated lockfile fails the checks, and the new one is what uv would write",
  async () => {
    const { change, lockOf } = await setUpWith();
    const manifest = pyproject(["pad", "plugin"]);

    const outdated = await change({ "pyproject.toml": manifest });
    expect(outdated).toEqual({
      status: "failed",
      output: expect.stringContaining("do not match uv.lock"),
      lockfile: await lockOf(manifest),
      backendRuns: 0,
    });

    const locked = await change({ "pyproject.toml": manifest, "uv.lock": outdated.lockfile });
    expect(locked).toMatchObject({ status: "passed", output: "pad 2", backendRuns: 0 });
  },
);

uvTest("a project that is not built stays so, and gets its extra for tests", async () => {
  const unbuilt = (rest) => pyproject([], rest, 'version = "1"');
  const { change, lockOf } = await setUpWith(unbuilt(""));
  const manifest = unbuilt('[project.optional-dependencies]\ntest = ["pad"]\n');

  const edits = { "pyproject.toml": manifest, "uv.lock": await lockOf(manifest) };
  expect(await change(edits)).toMatchObject({ status: "passed", output: "pad 2" });
});

uvTest("a change to the lockfile alone is installed, in an extra for tests too", async () => {
  const manifest = pyproject(
    [],
    '[project.optional-dependencies]\ntest = ["pad"]\n',
    'version = "1"',
  );
  const { change, lockOf } = await setUpWith(manifest);

  const edits = { "uv.lock": await lockOf(manifest, "-P", "pad==1") };
  expect(await change(edits)).toMatchObject({ status: "passed", output: "pad 1" });
});

uvTest("a dependency that the change drops is gone", async () => {
  const { change, lockOf } = await setUpWith(pyproject(["pad"]));
  const edits = { "pyproject.toml": pyproject(), "uv.lock": await lockOf(pyproject()) };

  const output = expect.stringContaining("No module named pad");
  expect(await change(edits)).toMatchObject({ status: "failed", output, backendRuns: 0 });
});

uvTest("a workspace's member with a dynamic version gets its new dependency", async () => {
  const root = '[tool.uv.workspace]\nmembers = ["app"]\n';
  const { change } = await setUpWith(root, { "app/pyproject.toml": pyproject() });
  const edits = { "app/pyproject.toml": pyproject(["pad"]) };

  const { lockfile, backendRuns } = await change(edits);
  expect(backendRuns).toBe(0);
  expect(lockfile).toContain('name = "app"\nsource = { editable = "app" }');
  expect(await change({ ...edits, "uv.lock": lockfile })).toMatchObject({ output: "pad 2" });
});

uvTest("no backend runs for a change that asks for a build", async () => {
  const { change, lockOf } = await setUpWith();
  const exempt = `${BUILD}[tool.uv]\nno-binary-package = ["source", "app"]\n`;
  const local = `[[package]]\nname = "local"\nversion = "1"\nsource = { editable = "local" }\n`;
  const lockfile = `${await lockOf(pyproject())}dependencies = [{ name = "local" }]\n\n${local}`;

  for (const edits of [
    { "pyproject.toml": pyproject(["source"]) },
    { "pyproject.toml": pyproject(["source"], exempt, 'version = "1"') },
    { "uv.lock": lockfile, "local/pyproject.toml": BUILD },
  ]) {
    expect(await change(edits, "true")).toMatchObject({ status: "failed", backendRuns: 0 });
  }
});
