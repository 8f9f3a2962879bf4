import { expect, it } from "vitest";
import { findWeakenings } from "../../../src/proof/guard/weakenings.js";
import { FILES, JS } from "./samples.js";

const said = async (...files) =>
  (await findWeakenings({ files, taskText: "" })).map(
    ({ kind, remark }) => `${remark ? "remark" : "alarm"} ${kind}`,
  );

const SPEC = "spec/cart_spec.exs";
const RSPEC = 'describe Cart do\n  it("adds") { expect(total).to eq 3 }\nend\n';
const TOO_NEW = "const piped = total |> double;\n";

it.each([
  SPEC,
  "src/test/kotlin/CartTest.kt",
  "Shop.Tests/CartTests.cs",
  "cli.bats",
  "test/run.sh",
])("deleting %s is an alarm, and so is an edit that nobody read", async (path) => {
  expect(await said({ path, before: RSPEC })).toEqual(["alarm deleted_test"]);
  expect(await said({ path, before: RSPEC, after: `x${RSPEC}` })).toEqual(["alarm not_read"]);
});

it("a new file or a new comment in an unknown language is a remark", async () => {
  expect(await said({ path: SPEC, after: RSPEC })).toEqual(["remark not_read"]);
  expect(await said({ path: SPEC, before: RSPEC, after: `# Why.\n${RSPEC}` })).toEqual([
    "remark not_read",
  ]);
});

it("such a file may move, but not to a name that its runner passes over", async () => {
  const movedTo = (path) => said({ path: SPEC, before: RSPEC }, { path, after: RSPEC });

  expect(await movedTo("spec/shop/basket_spec.exs")).toEqual([]);
  expect(await movedTo("spec/cart.exs")).toContain("alarm deleted_test");
  expect(await movedTo("spec/cart_spec.exs.off")).toContain("alarm deleted_test");
});

it.each([
  "test/notes.md",
  "test/prices.csv",
  "tests/inputs/a.c",
  "spec/fixtures/a.rb",
  "tests/cases/bad.py",
  "lib/cart.rb",
])("%s is not test code", async (path) => {
  expect(await said({ path, before: "a\n", after: "a\n) b (\n" })).toEqual([]);
});

it("an edit after which a test file does not parse is an alarm", async () => {
  const before = FILES[JS];

  expect(
    await said({ path: JS, before, after: before.replace("const sum =", "const = =") }),
  ).toContain("alarm not_read");
  expect(await said({ path: JS, before, after: before.replace(/\}\);\n$/, "") })).toContain(
    "alarm not_read",
  );
});

it("syntax that the grammar lacks is a remark, away from the old tests' changed lines", async () => {
  const before = TOO_NEW + FILES[JS];
  const added = `${FILES[JS]}it("pipes", () => {\n${TOO_NEW}});\n`;

  expect(await said({ path: JS, before, after: `${before}it("is new", () => {});\n` })).toEqual([
    "remark not_read",
  ]);
  expect(await said({ path: JS, before: FILES[JS], after: added })).toEqual(["remark not_read"]);
  expect(await said({ path: JS, before, after: before.replace("it(", "it.skip(") })).toEqual([
    "alarm skipped_test",
    "remark not_read",
  ]);
});

it.each([
  ["large", `// ${"a".repeat(1_000_000)}`],
  ["deep", `${"[".repeat(2000)}${"]".repeat(2000)}`],
])(
  "a test file that is too %s is not read, and its tests are not called deleted",
  async (_, more) => {
    expect(await said({ path: JS, before: FILES[JS], after: FILES[JS] + more })).toEqual([
      "alarm not_read",
    ]);
  },
);
