import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandboxKind, sandboxTest } from "../support/machine.js";
import {
  changesSoFar,
  limits,
  ODD_PATHS,
  openCheckout,
  sh,
  snapshotOf,
  statuses,
} from "./fixture.js";

test("commands get a working git, an identity, and a HOME and a /tmp that last", async () => {
  const { checkout, workspace, start } = await openCheckout({ a: "1\n" });

  await sh(checkout, 'echo h > ~/h; echo t > "$TMPDIR/t"; echo 2 > a; git commit -qam Mine');
  expect(await sh(checkout, 'cat ~/h "$TMPDIR/t"; git log --format="%s, %an"')).toBe(
    "h\nt\nMine, forge[bot]\nInitial commit, Test",
  );

  const other = await workspace.checkout(start);
  expect(await sh(other, 'ls ~; ls "$TMPDIR"; git log --all --format=%s')).toBe("Initial commit");
});

sandboxTest("commands see neither the snapshots nor a writable history", async () => {
  const { checkout } = await openCheckout({ a: "1\n" });

  expect(await sh(checkout, "pwd; ls /forge")).toBe(
    "/workspace\nhistory-objects\nmirror-objects\nrepository.git",
  );
  await sh(checkout, "test ! -w /forge/history-objects; test ! -w /forge/mirror-objects");
});

test("moving HEAD shows git the commit and leaves the files", async () => {
  const { checkout, history, start } = await openCheckout({ a: "1\n", b: "1\n" });
  await sh(checkout, "echo 2 > a; echo 2 > b");
  const { tree } = await snapshotOf(checkout);

  await checkout.moveHead(
    await history.commit(await history.pick(start, tree, ["a"]), [start], "A"),
  );
  expect(await sh(checkout, "git log -1 --format=%s; git status --porcelain")).toBe("A\n M b");
  expect(await checkout.snapshot()).toEqual({ ok: true, tree });
});

test.each([...new Set([sandboxKind, "none"])])(
  "dependencies are copied, and stay out of snapshots, searches and restores (sandbox: %s)",
  async (kind) => {
    const files = { "packages/a/index.js": "needle\n", ".gitignore": "!kept.json\n" };
    const { checkout: donor, ...project } = await openCheckout(files, { kind });
    await sh(
      donor,
      `mkdir -p node_modules/x packages/a/node_modules ~/.npm/_cacache ~/.npm/_npx ~/.cache
       echo needle | tee node_modules/x/i.js packages/a/node_modules/j package-lock.json \\
         '* [a]{b} ' $'new\\nline' ./-n ~/.cache/tool > /dev/null
       ln -s x node_modules/link`,
    );
    await snapshotOf(donor);

    const checkout = await project.workspace.checkout(project.start, { dependenciesFrom: donor });
    expect(await sh(checkout, "git status --porcelain; ls ~/.npm; cat ~/.cache/tool")).toBe(
      "_npx\nneedle",
    );
    expect((await checkout.search("needle", undefined, limits)).lines).toEqual([
      "packages/a/index.js:1:needle",
    ]);

    await sh(checkout, "echo more >> node_modules/link/i.js; touch new; echo '!*' > .gitignore");
    expect(await changesSoFar({ ...project, checkout })).toEqual({
      new: "added",
      ".gitignore": "modified",
    });

    await checkout.restore(project.start);
    expect(await sh(checkout, "cat node_modules/x/i.js package-lock.json ./-n")).toBe(
      "needle\nmore\nneedle\nneedle",
    );
    expect(await sh(donor, "cat node_modules/x/i.js")).toBe("needle");
  },
);

test("a folder that set-up left empty is no dependency", async () => {
  const { checkout: donor, ...project } = await openCheckout({ a: "1\n" });
  await sh(donor, "mkdir -p test/fixtures");

  const checkout = await project.workspace.checkout(project.start, { dependenciesFrom: donor });
  await sh(checkout, "touch test/fixtures/new");
  expect(await changesSoFar({ ...project, checkout })).toEqual({ "test/fixtures/new": "added" });
});

test("a file that the commit tracks wins over a dependency of the same name", async () => {
  const { checkout: donor, workspace, history, start } = await openCheckout({ a: "1\n" });
  await sh(donor, "echo committed > lock");
  const commit = await history.commit((await snapshotOf(donor)).tree, [start], "Add a lock");
  await sh(donor, "echo generated > lock");

  const checkout = await workspace.checkout(commit, { dependenciesFrom: donor });
  expect(await sh(checkout, "cat lock; echo edited > lock")).toBe("committed");
  expect(await changesSoFar({ history, checkout, start: commit })).toEqual({ lock: "modified" });
});

test("restoring everything undoes swaps and new ignore rules, and keeps ignored files", async () => {
  const files = { ".gitignore": "*.log\n", f: "1", "d/x": "1", "s/x": "1" };
  const { checkout, history, start } = await openCheckout(files);
  await sh(
    checkout,
    `rm -r f d .gitignore; mkdir f new; touch f/x d kept.log new/hidden; mv s t; ln -s t s
     echo hidden > new/.gitignore`,
  );

  await checkout.restore(start);
  expect(await sh(checkout, "find . ! -type d | sort")).toBe(
    "./.git\n./.gitignore\n./d/x\n./f\n./kept.log\n./s/x",
  );
  expect(await checkout.snapshot()).toEqual({ ok: true, tree: await history.treeOf(start) });
});

test("restoring some paths touches no others, and the next snapshot reports it", async () => {
  const odd = Object.fromEntries(ODD_PATHS.map((path) => [path, "1\n"]));
  const { checkout, history, start } = await openCheckout({ ...odd, x: "1\n", "d/a": "1\n" });
  for (const path of ODD_PATHS) await checkout.files.write(path, Buffer.from("2\n"));
  await sh(checkout, "echo 2 > x; rm d/a; touch d/recorded");
  await snapshotOf(checkout);
  await sh(checkout, "touch d/unrecorded elsewhere");

  await checkout.restore(start, []);
  await checkout.restore(start, [...ODD_PATHS, "d/", "never-existed"]);

  const snapshot = await snapshotOf(checkout);
  expect(snapshot.pack).toBeInstanceOf(Buffer);
  expect(await statuses(history, start, snapshot.tree)).toEqual({
    x: "modified",
    elsewhere: "added",
  });
  await expect(checkout.restore(start, ["../x"])).rejects.toThrow("Not a path in a checkout");
});

sandboxTest("a cached donor gives private copies, also once its entry is gone", async () => {
  const { checkout, workspace, history, start, dataDir } = await openCheckout({ "p/a": "1\n" });
  const entry = { key: "key", paths: ["p/modules"] };
  expect(await workspace.cachedDonor(start, entry, [])).toBeUndefined();

  await sh(checkout, "mkdir p/modules; echo 1 | tee p/modules/x ~/tool; ln -s /usr p/modules/out");
  await checkout.saveToCache(entry);
  const dependenciesFrom = await workspace.cachedDonor(start, entry, []);

  const first = await workspace.checkout(start, { dependenciesFrom });
  await sh(first, "echo 2 | tee -a p/modules/x ~/tool; touch p/new");
  expect(await changesSoFar({ history, start, checkout: first })).toEqual({ "p/new": "added" });

  rmSync(join(dataDir, "cache"), { recursive: true });
  const second = await workspace.checkout(start, { dependenciesFrom });
  expect(await sh(second, "cat p/modules/x ~/tool; readlink p/modules/out")).toBe("1\n1\n/usr");
});
