// A Python project's own install follows its manifest, with a backend from an index on loopback.
import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import { freshCheckout } from "../../src/project/checkouts.js";
import { measure } from "../../src/project/command.js";
import { createSandbox } from "../../src/project/machine.js";
import { hasBubblewrap, testNeeding } from "../support/machine.js";
import { tempDir } from "../support/temp.js";
import { edited, plainSandbox, repositoryOf } from "./fixture.js";
import { startIndex, WHEEL } from "./python-index.js";

const hasPython = (await plainSandbox.toolchains("python")).length > 0;
const pythonTest = testNeeding("bubblewrap and Python", hasBubblewrap && hasPython);

/** It tells the index when it runs with network, and fails without if the manifest says so. */
const backend = (url) => `${WHEEL}
import urllib.request
def build_editable(folder, config_settings=None, metadata_directory=None):
    text = open("pyproject.toml").read()
    try:
        urllib.request.urlopen("${url}/backend-ran").read()
    except OSError:
        assert "online" not in text, "the backend needs network"
    version = re.search('^_*version_* = "(.*)"', text + open("app/__init__.py").read(), re.M)[1]
    scripts = "\\n".join(re.findall('^.* = ".*:.*"', text, re.M)).replace('"', "")
    name = re.search('^name = "(.*)"', text, re.M)[1]
    return wheel(folder, name, version, {f"{name}.pth": os.getcwd()}, scripts=scripts)
`;

const MANIFEST = `[build-system]
requires = ["backend"]
build-backend = "backend"
[project]
name = "app"
dynamic = ["version"]
description = "plain"
[project.scripts]
greet = "app:hello"
`;
const SOURCE = '__version__ = "1"\ndef hello(): print("hello")\ndef bye(): print("bye")\n';
const VERSION = `python3 -c 'import importlib.metadata as m; print(m.version("app"))'`;

async function setUpWith(manifest) {
  const dir = tempDir();
  let backendRuns = 0;

  const { url, listed } = await startIndex(dir, () => backendRuns++);
  const script = `${WHEEL}wheel(".", "backend", "1", {"backend.py": sys.argv[1]})`;
  execFileSync("python3", ["-c", script, backend(url)], { cwd: dir });

  const registries = { hosts: [listed], env: { PIP_INDEX_URL: `${url}/simple` } };
  const files = { "pyproject.toml": manifest, "app/__init__.py": SOURCE };
  const sandbox = await createSandbox({ kind: "bubblewrap", registries });
  const run = await repositoryOf(files, sandbox).begin();
  expect(run.log?.output).toBeUndefined();

  const commitOf = async (edits) => (await edited(run, edits)).commit;
  const outputOf = async (command, ...commits) =>
    (await measure(run, await freshCheckout(run, ...commits), command)).output;
  const after = async (edits, command) => outputOf(command, await commitOf(edits));

  return { run, commitOf, outputOf, after, backendRuns: () => backendRuns };
}

pythonTest("scripts and the version are the commit's own, and are built offline", async () => {
  const { run, commitOf, outputOf, after, backendRuns } = await setUpWith(MANIFEST);
  const moved = await commitOf({ "pyproject.toml": MANIFEST.replace(":hello", ":bye") });
  const bumped = await commitOf({ "app/__init__.py": SOURCE.replace('"1"', '"2"') });
  const renamed = MANIFEST.replace('"app"', '"other"').replace("greet", "wave");

  expect(await outputOf("greet", moved)).toBe("bye");
  expect(await outputOf(VERSION, bumped)).toBe("2");
  expect(await after({ "pyproject.toml": renamed }, "wave; type -P greet")).toBe("hello");

  // The red side of a proof has the change's manifest, and the install of the code that it runs.
  const read = `greet; ${VERSION}; grep -c :bye pyproject.toml`;
  expect(await outputOf(read, moved, moved, run.commit)).toBe("hello\n1\n1");
  expect(await outputOf(read, moved, moved, bumped)).toBe("hello\n2\n1");
  expect(backendRuns()).toBe(1);
});

pythonTest("no check passes if the change keeps the project from being installed", async () => {
  const { after } = await setUpWith(MANIFEST);
  const change = { "pyproject.toml": MANIFEST.replace("plain", "online") };

  expect(await after(change, "greet")).toContain("the backend needs network");
});

pythonTest(
  "a project that needs network to build keeps its install, where that will do",
  async () => {
    const manifest = MANIFEST.replace("plain", "online");
    const { after } = await setUpWith(manifest);
    const replacing = (old, text) => ({ "pyproject.toml": manifest.replace(old, text) });

    expect(await after(replacing("online", "still online"), "greet")).toBe("hello");
    expect(await after(replacing(":hello", ":bye"), "greet")).toContain(
      "cannot be installed again without network",
    );
  },
);
