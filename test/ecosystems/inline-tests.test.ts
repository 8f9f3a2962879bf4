import { expect, it } from "vitest";
import { splitInlineTests } from "../../src/ecosystems/inline-tests.js";

const split = async (before, after) =>
  (await splitInlineTests("src/lib.rs", before, after))?.replace(/\s+/g, " ").trim();
const OLD = "fn total() -> i32 { 1 }";
const NEW = "fn total() -> i32 { 2 }";

it("puts the change's test module in place of the base's", async () => {
  const tests = `#[cfg(test)] mod tests { #[test] fn two() { assert_eq!('}', "{"); } }`;
  expect(await split(`${OLD}\n/// Tests.\n#[cfg(test)] mod tests {}`, `${NEW} ${tests}`)).toBe(
    `${OLD} ${tests}`,
  );
});

it("keeps a test function in the module that it was written in", async () => {
  expect(
    await split(`pub mod a { ${OLD} }`, `pub mod a { ${NEW} #[tokio::test] async fn t() {} }`),
  ).toBe(`pub mod a { ${OLD} #[tokio::test] async fn t() {} }`);
});

it("takes only the tests of a new file, with their imports", async () => {
  const tests = "#[cfg(test)] use a::{b, c}; #[test] fn t() {}";
  expect(await split(undefined, `#![no_std] ${NEW} ${tests}`)).toBe(tests);
});

it("has no answer when the tests are untouched, or the file is not Rust", async () => {
  expect(await split(`${OLD} #[test] fn t() {}`, `${NEW} #[test] fn t() {}`)).toBeUndefined();
  expect(await split(OLD, `#[cfg(not(test))] ${NEW} // #[test] fn t() {}`)).toBeUndefined();
  expect(await splitInlineTests("a.md", "", "#[test] fn t() {}")).toBeUndefined();
});
