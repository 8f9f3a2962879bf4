import { expect, test } from "vitest";
import { commitFiles } from "../support/git.js";
import { limits, openCheckout, sh } from "./fixture.js";

async function searcher(files) {
  const { checkout } = await openCheckout(files);
  return { checkout, search: (query, path) => checkout.search(query, path, limits) };
}

test("a search covers hidden files in path order, and skips .git and ignored files", async () => {
  const { checkout, search } = await searcher({
    ".gitignore": "*.log\n",
    ".ignore": "src\n",
    ".github/ci.yml": "gitdir\n",
    "src/b.js": "x\r\ngitdir\r\n",
    "src/a.bin": "gitdir\0",
    "-odd\n: name": "gitdir\n",
  });
  await sh(checkout, "echo gitdir > src/debug.log");
  const all = ["-odd\n: name:1:gitdir", ".github/ci.yml:1:gitdir", "src/b.js:2:gitdir"];

  expect(await search("^gitdir")).toEqual({ ok: true, lines: all, truncated: false });
  expect((await search("git.ir$", "src")).lines).toEqual([all[2]]);
  expect((await search("gitdir", "-odd\n: name")).lines).toEqual([all[0]]);
  expect((await search("absent")).lines).toEqual([]);

  await sh(checkout, "rm .git");
  expect((await search("gitdir")).lines).toEqual(all);
});

test("a query may look ahead and behind", async () => {
  const { search } = await searcher({ a: "foobar\nfoo\n" });

  expect((await search("foo(?=bar)")).lines).toEqual(["a:1:foobar"]);
});

test("a query that is no regular expression is searched for as text", async () => {
  const { search } = await searcher({ a: "call(x\n--help\n" });

  expect((await search("call(")).lines).toEqual(["a:1:call(x"]);
  expect((await search("--help")).lines).toEqual(["a:2:--help"]);
});

test("long lines and long lists of matches are cut", async () => {
  const { search } = await searcher({ long: "y".repeat(9000), many: "x\n".repeat(5000) });

  expect((await search("y")).lines[0]).toMatch(/^long:1:y{300} \[/);
  expect(await search("x")).toMatchObject({ lines: { length: 1000 }, truncated: true });
});

test("a path that is missing or outside, or a query of several lines, is explained", async () => {
  const { search } = await searcher({ a: "x\n" });

  expect((await search("x", "nowhere")).message).toContain("does not exist");
  expect((await search("x", "../home")).message).toContain("leads out");
  expect((await search("x\ny")).message).toContain("within one line");
});

test("a tracked file is found under an ignore rule, once and in its place", async () => {
  const files = { "a.txt": "needle\n", "dist/kept.js": "needle\n", "z.txt": "needle\n" };
  const prepare = (origin) => commitFiles(origin, { ".gitignore": "dist\n" });
  const { checkout } = await openCheckout(files, { prepare });
  expect((await checkout.search("needle", "dist", limits)).lines).toEqual([
    "dist/kept.js:1:needle",
  ]);

  await sh(checkout, "echo needle > dist/built.js");
  expect((await checkout.search("needle", undefined, limits)).lines).toEqual(
    Object.keys(files).map((path) => `${path}:1:needle`),
  );
});
