import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { localTask } from "../../src/app/intake/issue.js";
import { createRecorder } from "../../src/domain/recorder.js";
import { completionGate } from "../../src/engine/phases/gate.js";
import { startAt, startRun } from "../../src/engine/session/start.js";
import { freshCheckout } from "../../src/project/checkouts.js";
import { measure } from "../../src/project/command.js";
import { createSandbox } from "../../src/project/machine.js";
import { inSwappedCheckout } from "../../src/proof/test-swap.js";
import { createFileLog } from "../../src/store/log/file-log.js";
import { openCache } from "../../src/workspace/cache.js";
import { startServer } from "../sandbox/fixtures.js";
import { writeFiles } from "../support/git.js";
import { runLocal } from "../support/local-run.js";
import { sandboxTest } from "../support/machine.js";
import { done, plan, project, write } from "../support/project.js";
import { tempDir } from "../support/temp.js";
import { sh, statuses } from "../workspace/fixture.js";
import { edited, plainSandbox, repositoryOf } from "./fixture.js";

/** Writes down whether it had network, and the repository's source, when it ran. */
const INSTALL_SCRIPT = 'echo "proxy=$HTTPS_PROXY source=$(ls ../../main.js)" >> built';

/** An npm registry on loopback with one package, `pad`. */
async function sandboxWithRegistry() {
  const dir = tempDir();
  const manifest = { name: "pad", version: "1.0.0", scripts: { install: INSTALL_SCRIPT } };
  writeFiles(dir, { "package/package.json": JSON.stringify(manifest) });
  const tarball = execFileSync("tar", ["-czf", "-", "-C", dir, "package"]);

  const { url, listed } = await startServer((request, response) => {
    const versions = { "1.0.0": { ...manifest, dist: { tarball: `${url}/pad.tgz` } } };
    response.end(
      request.url.endsWith(".tgz") ? tarball : JSON.stringify({ name: "pad", versions }),
    );
  });
  const registries = { hosts: [listed], env: { npm_config_registry: `${url}/` } };
  return createSandbox({ kind: "bubblewrap", registries });
}

sandboxTest(
  "a new dependency is fetched without its scripts, which then run offline",
  async () => {
    const files = {
      ".github/forge.yml": "setup: []",
      "package.json": "{}",
      "package-lock.json": '{ "lockfileVersion": 3, "packages": { "": {} } }',
      "main.js": "",
    };
    const run = await repositoryOf(files, await sandboxWithRegistry()).begin();
    const { checkout, tree, commit } = await edited(run, {
      "package.json": '{ "dependencies": { "pad": "1.0.0" } }',
      ".npmrc": "registry=http://127.0.0.1:1/",
    });

    const { history } = run.workspace;
    const log = createFileLog();
    const state = await startRun(
      log,
      history,
      localTask("Fix"),
      await startAt(history, run.commit),
    );
    const recorder = createRecorder(log, state);

    // With the old lockfile, nothing passes, and the gate hands over the new one.
    expect(await measure(run, await freshCheckout(run, commit), "true")).toMatchObject({
      status: "failed",
      output: expect.stringContaining("do not match package-lock.json"),
    });
    state.commits.push({ sha: commit, tree });
    await completionGate({ ...run, recorder, checkout, startFiles: [], plannedPaths: () => [] });
    expect(state.refusals).toEqual(["checks"]);
    expect(await statuses(history, tree, state.tree)).toEqual({ "package-lock.json": "modified" });

    // The base side of a proof gets the dependency too, or any test that uses it would be red.
    const locked = await history.commit(state.tree, [commit], "Lock");
    const built = (each) => sh(each, "cat node_modules/pad/built");
    const swap = { tree: state.start.tree, inline: new Map() };

    expect([
      await built(checkout),
      await inSwappedCheckout(
        { verifier: run, commit: locked, parent: state.start.commit },
        swap,
        built,
      ),
    ]).toEqual(Array(2).fill("proxy= source=../../main.js"));

    const [{ donor }] = run.project.supplies.values();
    expect(await sh(donor, "ls -A")).toBe(".git\nnode_modules\npackage-lock.json\npackage.json");
  },
  180_000,
);

test("no check passes on a commit whose dependencies were refused", async () => {
  const run = await repositoryOf({ "package.json": "{}" }).begin();
  const { commit } = await edited(run, {
    "package.json": '{ "dependencies": { "pad": "git+file:///workspace/pad" } }',
  });

  expect(await measure(run, await freshCheckout(run, commit), "true")).toMatchObject({
    status: "failed",
    output: expect.stringContaining("runs code as it is fetched"),
  });
});

test("the result of an edit to a manifest says what became of the dependencies", async () => {
  const changed = '{ "packageManager": "pnpm@9.0.0" }';
  const { results } = await runLocal({
    files: project({ "package.json": "{}" }),
    script: [plan(["package.json"]), write("package.json", changed), done],
    crashBefore: (event) => event.type === "model_replied" && event.reply.calls.length === 0,
  });

  expect(results("write_file")[0].text).toContain("dependencies are not installed");
});

sandboxTest("only a trusted commit fills the cache, and only for its own repository", async () => {
  const { begin } = repositoryOf({
    ".github/forge.yml": "setup: [echo run >> ~/runs]",
    "package.json": "{}",
  });
  const setUps = async (options) => {
    const { pristine } = await begin(options);
    const runs = await sh(pristine, "wc -l < ~/runs; echo later >> ~/runs");
    return Number(runs);
  };

  expect(await setUps({ trusted: false })).toBe(1);
  expect(await setUps()).toBe(1);
  expect(await setUps({ trusted: false })).toBe(2);
  expect(await setUps({ repositoryKey: "other" })).toBe(1);
});

sandboxTest("a full cache drops its oldest entry, and refuses one that is too large", async () => {
  const dir = tempDir();
  const place = { dir: join(dir, "cache"), scratch: dir, repositoryKey: "42" };
  const cache = openCache({ ...place, sandbox: plainSandbox, limitBytes: 1_000_000 });

  function holder(bytes = 0) {
    const [home, work] = [tempDir(), tempDir()];
    writeFiles(work, { modules: "x".repeat(bytes) });
    return {
      home: { source: home, target: "/home/forge", writable: true },
      work: { source: work, target: "/workspace", writable: true },
    };
  }

  const sizes = { a: 350_000, b: 350_000, c: 350_000, huge: 500_000 };
  const kept = [];
  for (const [key, bytes] of Object.entries(sizes)) {
    await cache.save({ key, paths: ["modules"] }, holder(bytes));
  }
  for (const key of Object.keys(sizes)) {
    if (await cache.restore({ key, paths: ["modules"] }, holder())) kept.push(key);
  }

  expect(kept).toEqual(["b", "c"]);
});

test("a failed set-up gives the line of forge.yml to correct", async () => {
  const { ok, detail, log } = await repositoryOf({ "package.json": "{ broken" }).begin();

  expect(ok).toBe(false);
  expect(detail).toContain('setup: ["npm install --no-package-lock"]');
  expect(log.output).toContain("EJSONPARSE");
});

test("commands get the asked-for toolchain, and an origin without credentials", async () => {
  const folder = tempDir();
  writeFiles(folder, {
    "old/bin/node": "#!/bin/sh\necho v4.2.1\n",
    "old/include/node/node.h": "",
  });
  execFileSync("chmod", ["+x", join(folder, "old/bin/node")]);

  const sandbox = await createSandbox({ kind: plainSandbox.kind, toolchainFolders: [folder] });
  const { origin, begin } = repositoryOf({ "package.json": "{}", ".nvmrc": "v4.9.0\n" }, sandbox);
  const url = "https://user:dummysecret@git.example.invalid/a/b.git";
  execFileSync("git", ["-C", origin, "remote", "add", "origin", url]);

  const run = await begin();
  const output = await sh(await freshCheckout(run, run.commit), "node; git remote get-url origin");
  expect(output).toBe("v4.2.1\nhttps://git.example.invalid/a/b.git");
});

test("without a sandbox, a copied virtualenv imports its own checkout's source", async () => {
  const setup = "d=~/.venv/lib/python3/site-packages; mkdir -p $d; pwd > $d/project.pth";
  const files = { ".github/forge.yml": `setup: ["${setup}"]` };
  const run = await repositoryOf(files, await createSandbox({ kind: "none" })).begin();

  const output = await sh(await freshCheckout(run, run.commit), "pwd; cat ~/.venv/lib/*/*/*.pth");
  const [own, imported] = output.split("\n");
  expect(imported).toBe(own);
});

test("two Python projects do not fetch in one go, since one could run the other's packages", async () => {
  const files = (requirements) =>
    Object.fromEntries(["a", "b"].map((dir) => [`${dir}/requirements.txt`, requirements]));
  const projects = {
    "a/pyproject.toml": "",
    "a/test_a.py": "",
    "b/pyproject.toml": "",
    "b/test_b.py": "",
  };
  const run = await repositoryOf({
    ".github/forge.yml": "setup: []",
    ...projects,
    ...files(""),
  }).begin();
  const { commit } = await edited(run, files("pad"));

  expect(await measure(run, await freshCheckout(run, commit), "true")).toMatchObject({
    status: "failed",
    output: expect.stringContaining("cannot fetch for a/ and b/ at once"),
  });
});
