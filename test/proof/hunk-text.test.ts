import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hunksOf } from "../../src/proof/hunk-text.js";
import { tempDir } from "../support/temp.js";

async function undone(path, before, after) {
  const cwd = tempDir();
  writeFileSync(join(cwd, "old"), before);
  writeFileSync(join(cwd, "new"), after);

  const diff = spawnSync("git", ["diff", "--no-index", "old", "new"], { cwd }).stdout.toString();
  const hunks = await hunksOf(path, diff, Buffer.from(before), Buffer.from(after));
  return hunks.map((hunk) => hunk.undone.toString());
}

test.each([
  ["two edits", "a\nb\nc\n", "A\nb\nC\n", ["a\nb\nC\n", "A\nb\nc\n"]],
  ["an insertion and a deletion", "a\nb\nc\n", "z\na\nb\n", ["a\nb\n", "z\na\nb\nc\n"]],
  ["a new file", "", "é\n", [""]],
  ["CRLF and no last newline", "a\r\nb", "a\r\nc", ["a\r\nb"]],
  ["a comment", "a\n", "// Why.\n\na\n", []],
])("each hunk of %s is undone alone", async (_, before, after, expected) => {
  expect(await undone("a.js", before, after)).toEqual(expected);
});

test("a hunk inside a Rust file's tests is not undone", async () => {
  const file = (code, wanted) =>
    `fn two() -> u8 { ${code} }\n\n#[cfg(test)]\nmod tests {\n  #[test]\n  fn is() { assert_eq!(super::two(), ${wanted}); }\n}\n`;

  expect(await undone("src/lib.rs", file(1, 1), file(2, 2))).toEqual([file(1, 2)]);
});
