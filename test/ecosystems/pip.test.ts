// Checks run with the packages that a change asks pip for, from an index on loopback.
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

/** It runs setup.py as setuptools does, and tells the index when it has network. */
const backend = (url) => `${WHEEL}
import urllib.request
def build_editable(folder, config_settings=None, metadata_directory=None):
    manifest = open("pyproject.toml").read()
    try:
        urllib.request.urlopen("${url}/backend-ran").read()
    except OSError:
        assert "online" not in manifest, "the backend needs network"
    needs = eval("".join(re.findall("^dependencies = (.*)", manifest, re.M)) or "[]")
    if os.path.exists("setup.cfg"):
        needs += re.findall("^  (.*)", open("setup.cfg").read(), re.M)
    if os.path.exists("setup.py"):
        exec(open("setup.py").read(), {"setup": lambda install_requires: needs.extend(install_requires)})
    return wheel(folder, "app", "1", requires=needs)
`;

const PACKAGES = `${WHEEL}
wheel(".", "backend", "1", {"backend.py": sys.argv[1]})
for name in ["six", "leaf", "shared"]:
    wheel(".", name, "1")
for version in "12":
    wheel(".", "pad", version)
wheel(".", "pytest", "1", requires=["shared"])
wheel(".", "plugin", "1", requires=["app"])
wheel(".", "tree", "1", requires=["leaf", "pad"])
wheel(".", "tree", "2", requires=["pad>=2"])
`;

const BUILD = '[build-system]\nrequires = ["backend"]\nbuild-backend = "backend"\n';
const INSTALLED = `python3 -c '
from importlib.metadata import distributions
found = {it.metadata["Name"] + it.version for it in distributions()}
print(*sorted(it for it in found if not it.startswith(("pip", "setuptools"))))'`;

async function setUpWith(files) {
  const dir = tempDir();
  let backendRuns = 0;

  const { url, listed } = await startIndex(dir, () => backendRuns++);
  execFileSync("python3", ["-c", PACKAGES, backend(url)], { cwd: dir });

  const registries = { hosts: [listed], env: { PIP_INDEX_URL: `${url}/simple` } };
  const sandbox = await createSandbox({ kind: "bubblewrap", registries });
  const run = await repositoryOf({ "app.py": "", ...files }, sandbox).begin();
  expect(run.log?.output).toBeUndefined();
  backendRuns = 0;

  /** The installed packages, or why there are none. */
  async function after(edits, { withOldCode = false } = {}) {
    const { commit } = await edited(run, edits);
    const checkout = await freshCheckout(run, commit, commit, withOldCode ? run.commit : commit);
    const { output } = await measure(run, checkout, INSTALLED);

    expect(backendRuns).toBe(0);
    return output;
  }
  return after;
}

pythonTest("included files are followed, whatever their names", async () => {
  const after = await setUpWith({
    "requirements.txt": "-r deps/base.in",
    "deps/base.in": "-c pins.txt\ntree==1",
    "deps/pins.txt": "pad==1",
  });

  expect(await after({ "deps/pins.txt": "pad==2\nsix==1" })).toBe("leaf1 pad2 tree1");
  expect(await after({ "deps/pins.txt": "" })).toBe("leaf1 pad2 tree1");
  expect(await after({ "deps/base.in": "-c pins.txt\ntree==1\nsix" })).toBe(
    "leaf1 pad1 six1 tree1",
  );
  expect(await after({ "deps/pins.txt": "pad==3" })).toMatch(/could not be installed.*pad==3/s);
});

pythonTest("a pin that did not change still binds", async () => {
  const after = await setUpWith({ "requirements.txt": "tree==1\npad==1" });

  expect(await after({ "requirements.txt": "tree==2\npad==1" })).toContain(
    "conflicting dependencies",
  );
  expect(await after({ "requirements.txt": "tree==2\npad" })).toBe("pad2 tree2");
});

pythonTest(
  "a dropped package goes with what only it needed, unless set-up or another needs it",
  async () => {
    const after = await setUpWith({ "requirements.txt": "pytest\nshared\nsix\ntree==1\nleaf" });
    const all = "leaf1 pad2 pytest1 shared1 six1 tree1";

    expect(await after({ "requirements.txt": "tree==1" })).toBe("leaf1 pad2 pytest1 shared1 tree1");
    expect(await after({ "requirements.txt": "", "docs/requirements.txt": "six" })).toBe(
      "pytest1 shared1",
    );
    expect(await after({ "requirements.txt": "tree==1" }, { withOldCode: true })).toBe(all);
  },
);

pythonTest("setup.py and setup.cfg are followed, and run only without network", async () => {
  const after = await setUpWith({
    "pyproject.toml": BUILD,
    "setup.py": 'setup(install_requires=["pad==1"])',
    "setup.cfg": "[options]\ninstall_requires =\n  six",
  });

  expect(await after({ "setup.py": 'setup(install_requires=["pad==2"])' })).toBe("app1 pad2 six1");
  expect(await after({ "setup.cfg": "[options]\ninstall_requires =\n  leaf" })).toBe(
    "app1 leaf1 pad1",
  );
});

pythonTest("what setup.py computes is installed, or no check passes", async () => {
  const program = (more) =>
    `setup(install_requires=open("requirements.txt").read().split() + ${more})`;
  const after = await setUpWith({
    "pyproject.toml": BUILD,
    "setup.py": program('["leaf"]'),
    "requirements.txt": "pad==1\nsix",
  });

  expect(await after({ "requirements.txt": "pad==2" })).toBe("app1 leaf1 pad2");
  expect(await after({ "setup.py": program("[]") })).toBe("app1 pad1 six1");
  expect(await after({ "setup.py": program('["tree"]') })).toContain(
    "now needs tree, which is not installed",
  );
});

pythonTest(
  "the project's old install holds nothing back, even if it cannot be built offline",
  async () => {
    const manifest = (needs) =>
      `${BUILD}[project]\nname = "app"\ndescription = "online"\ndependencies = ${needs}`;
    const after = await setUpWith({
      ".github/forge.yml": 'setup: ["pip install -q -e .", "pip install -q -r requirements.txt"]',
      "pyproject.toml": manifest('["pad==1", "six"]'),
      "requirements.txt": "plugin",
    });

    expect(await after({ "pyproject.toml": manifest('["pad==2"]') })).toBe("app1 pad2 plugin1");
  },
);
