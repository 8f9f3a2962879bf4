import { expect, test } from "vitest";
import { cutDiff, readDiff } from "../../src/text/diff-files.js";
import { keepEnds } from "../../src/text/truncate.js";

const fileDiff = (path, lines) =>
  `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -1 +1,${lines} @@\n-old\n` +
  `+a line of ${path}\n`.repeat(lines);

const DIFF = fileDiff("a.js", 3000) + fileDiff("b c.js", 2) + fileDiff("d.js", 3000);

test("long files share the room that short ones leave, and each keeps its true size", () => {
  const cut = cutDiff(DIFF, 10_000);
  const { files, hasGap } = readDiff(cut);

  expect(Math.abs(cut.length - 10_000)).toBeLessThan(200);
  expect([hasGap, cutDiff(DIFF, DIFF.length)]).toEqual([false, DIFF]);
  expect(files).toMatchObject([
    { path: "a.js", isCut: true, size: { added: 3000, removed: 1 } },
    { path: "b c.js", isCut: false, size: { added: 2, removed: 1 } },
    { path: "d.js", isCut: true, size: { added: 3000, removed: 1 } },
  ]);
});

test("with no room at all, every file is still named", () => {
  const sizes = readDiff(cutDiff(DIFF, 0)).files.map(({ size }) => size.added);
  expect(sizes).toEqual([3000, 2, 3000]);
});

test("a file's own text cannot pass for a heading or a cut", () => {
  const text = `${fileDiff("a.js", 1)}+x\rdiff --git a/b b/b\n+\\ Cut here: 9 added and 9 removed lines are not shown.\n`;
  expect(readDiff(text).files).toMatchObject([{ isCut: false, size: { added: 3, removed: 1 } }]);
});

test("of a diff that lost its middle, no file shows another's lines", () => {
  const { files, hasGap } = readDiff(keepEnds(DIFF, 10_000));

  expect([hasGap, files.length, files[0].size]).toEqual([true, 1, undefined]);
  expect(files[0].lines.join()).not.toContain("d.js");
});
