import { expect, test } from "vitest";
import { declaredIn } from "../../../src/ecosystems/python/declared.js";
import { detectPython } from "../../../src/ecosystems/python/detect.js";
import { pipUpdate } from "../../../src/ecosystems/python/pip-fetch.js";
import { readTree } from "../../../src/ecosystems/shared/tree.js";

const history = {
  listFiles: async (tree) => Object.keys(tree).map((path) => ({ path })),
  readFile: async (tree, path) => Buffer.from(tree[path]),
};

/** What pip is asked for, or else the kind of update. */
async function follow(files, edits) {
  const before = { "app.py": "", "requirements.txt": "", ...files };
  const [start, now] = [
    await readTree(history, before),
    await readTree(history, { ...before, ...edits }),
  ];
  const packages = await detectPython(start, "");
  const change = { changed: Object.keys(edits), start, now, packages, setup: packages[0].install };

  const update = await pipUpdate(packages[0], change);
  return update.kind === "fetch"
    ? JSON.parse(update.standIns().get("forge-wanted.json"))
    : update.kind;
}

test.each([
  ["a", "a\nb[c]>=1 # why", { added: ["b[c]>=1"], requirements: ["a", "b[c]>=1"] }],
  [
    "a==1 \\\n  --hash=sha256:0",
    "a==2 \\\r\n  --hash=sha256:1",
    { added: ["a==2"], ifInstalled: [] },
  ],
  ["a<2", "a", { added: ["a"], ifInstalled: ["a"] }],
  ["a\nb", "b\n# note\na\n-r requirements.txt", "none"],
  ["a\n--pre", "a", "none"],
  ["a", "a\n-e .", "refused"],
  ["a", "a\n--no-binary :all:", "refused"],
  ["a", "a\nb>=1 --no-binary b", "refused"],
  ["a", "a\nb.tar.gz", "refused"],
  ["a", "a\n-r ../outside.txt", "refused"],
  ["a", "a\n-c https://example.com/pins.txt", "refused"],
  ["a\n-e ./lib", "a", "refused"],
])("requirements.txt goes from %j to %j", async (before, after, expected) => {
  const update = await follow({ "requirements.txt": before }, { "requirements.txt": after });
  expect({ update }).toMatchObject({ update: expected });
});

test("a requirement cannot bring an option along on a second line", async () => {
  const manifest = '[project]\ndependencies = ["a>=1\\n--no-binary a"]';
  expect(await follow({}, { "pyproject.toml": manifest })).toBe("refused");
});

test("constraints that no file includes count, unless they are not pip's", async () => {
  expect(await follow({}, { "constraints.txt": "a==2" })).toMatchObject({ constrained: ["a==2"] });
  expect(await follow({}, { "data/constraints.txt": "x + y <= 3" })).toBe("none");
});

test("a line that moves from the docs' requirements to the project's is fetched", async () => {
  const edits = { "docs/requirements.txt": "", "requirements.txt": "a" };
  expect(await follow({ "docs/requirements.txt": "a" }, edits)).toMatchObject({ added: ["a"] });
});

test("an extra that another brings in is used, and the project is not fetched for it", async () => {
  const manifest = (dev) =>
    `[project]\nname = "My_App"\n[project.optional-dependencies]\nyaml = ["a"]\ndev = [${dev}]`;
  const update = await follow(
    { "pyproject.toml": manifest("") },
    { "pyproject.toml": manifest('"my-app[yaml]"') },
  );

  expect(update).toMatchObject({ added: ["a"], requirements: ["a"] });
});

test.each([
  ["setup.py", "setup(name='x')", [], false],
  [
    "setup.py",
    `setup(install_requires=["a[b]>=1", # it's "c"\n 'd; os_name=="nt"',])`,
    ["a[b]>=1", 'd; os_name=="nt"'],
    false,
  ],
  [
    "setup.py",
    'NEEDS = ["a"]\nsetup(install_requires=NEEDS, extras_require={"test": ("b",)})',
    ["a", "b"],
    false,
  ],
  ["setup.py", 'install_requires = ["a"]\nsetup(install_requires=install_requires)', ["a"], false],
  ["setup.py", 'NEEDS = ["a"]\nNEEDS.append("b")\nsetup(install_requires=NEEDS)', [], true],
  ["setup.py", 'NEEDS = ["a"] + MORE\nsetup(install_requires=NEEDS)', [], true],
  ["setup.py", 'setup(install_requires=["a"] if OLD else [])', [], true],
  ["setup.py", 'setup(install_requires=[f"a=={VERSION}"])', [], true],
  ["setup.py", 'setup(install_requires=["a"', [], true],
  ["setup.py", "setup(**settings)", [], true],
  [
    "setup.cfg",
    "[options]\ninstall_requires =\n  a\n# b\n  c; os_name=='nt'\nzip_safe = 0\n[options.extras_require]\ntest = d; e",
    ["a", "c; os_name=='nt'", "d", "e"],
    false,
  ],
  ["setup.cfg", "[options]\ninstall_requires = file: base.in", ["-r base.in"], true],
])("%s is read as text: %j", (path, text, lines, isComputed) => {
  const declared = declaredIn(path, text);
  expect([declared.lists.flatMap((it) => it.lines), declared.isComputed]).toEqual([
    lines,
    isComputed,
  ]);
});
