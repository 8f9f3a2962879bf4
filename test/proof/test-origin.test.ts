import { expect, test } from "vitest";
import { readTestFiles } from "../../src/proof/test-origin.js";

test("a Rust test belongs to the file that declares it, not to its crate's root", async () => {
  const files = {
    "src/lib.rs": "#[test] fn inline() {}",
    "src/tests.rs": "#[test] fn appends() {}",
  };
  const history = {
    listFiles: async () => Object.keys(files).map((path) => ({ path })),
    readFiles: async (_, paths) => new Map(paths.map((path) => [path, Buffer.from(files[path])])),
  };
  const { fileOf } = await readTestFiles(history, "tree", Object.keys(files));
  const holderOf = (name) => fileOf({ file: "src/lib.rs", name: `shop > ${name}` });

  expect(holderOf("tests::appends")).toBe("src/tests.rs");
  expect(holderOf("inline")).toBe("src/lib.rs");
  expect(holderOf("made_by_a_macro")).toBe("src/lib.rs");
});
