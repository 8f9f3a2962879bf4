import { expect, test } from "vitest";
import { isSameCode } from "../../../src/ecosystems/same-code.js";
import { findWeakenings } from "../../../src/proof/guard/weakenings.js";

const SPEC = "spec/cart_spec.rb";
const UNIT = "test/cart_test.rb";

const FILES = {
  [SPEC]: `RSpec.describe Cart do
  it "adds prices" do
    sum = total([1, 2])
    expect(sum).to eq 3
    expect { total(nil) }.to raise_error(ArgumentError)
  end

  it { is_expected.to be_empty }
end
`,
  [UNIT]: `class CartTest < Minitest::Test
  def test_adds
    sum = total([1, 2])
    assert_equal 3, sum
    refute_empty label(sum)
  end

  def test_names
    _(name_of(1)).must_equal "one"
  end
end
`,
};

async function said(path, from, to) {
  const before = FILES[path];
  expect(before).toContain(from);

  const files = [{ path, before, after: before.replace(from, to) }];
  return (await findWeakenings({ files, taskText: "" })).map(({ kind }) => kind);
}

test.each([
  [SPEC, 'it "adds', 'xit "adds', "skipped_test"],
  [SPEC, 'it "adds', 'fit "adds', "focused_test"],
  [SPEC, "RSpec.describe", "RSpec.xdescribe", "skipped_test"],
  [SPEC, 'prices" do', 'prices", skip: "later" do', "skipped_test"],
  [SPEC, 'prices" do', 'prices", :focus do', "focused_test"],
  [SPEC, "    sum =", '    pending "later"\n    sum =', "expected_failure"],
  [SPEC, "    sum =", "    next\n    sum =", "early_return"],
  [SPEC, "eq 3", "eq 4", "changed_assertion"],
  [SPEC, "    expect(sum).to eq 3\n", "", "removed_assertion"],
  [SPEC, "  it { is_expected.to be_empty }\n", "", "deleted_test"],
  [UNIT, "    sum =", "    skip\n    sum =", "skipped_test"],
  [UNIT, "    sum =", '    skip "later"\n    sum =', "skipped_test"],
  [UNIT, "    sum =", "    return\n    sum =", "early_return"],
  [UNIT, "equal 3", "equal 4", "changed_assertion"],
  [UNIT, '"one"', '"two"', "changed_assertion"],
  [UNIT, "    refute_empty label(sum)\n", "", "removed_assertion"],
  [UNIT, "def test_names", "def names", "deleted_test"],
  [UNIT, "label(sum)\n", "label(sum)\n  rescue Minitest::Assertion\n", "swallowed_assertion"],
])("in %s, %j to %j is reported as %s", async (path, from, to, kind) => {
  expect(await said(path, from, to)).toContain(kind);
});

test.each([
  [SPEC, "eq 3", "eq(3)"],
  [SPEC, '"adds prices"', "'adds prices'"],
  [SPEC, "  it {", '  it("is new") { expect(1).to eq 1 }\n  it {'],
  [UNIT, "assert_equal 3, sum", "assert_equal(3, sum) # why"],
  [UNIT, "  def test_names", "  def test_new\n    assert true\n  end\n\n  def test_names"],
])("in %s, %j to %j weakens nothing", async (path, from, to) => {
  expect(await said(path, from, to)).toEqual([]);
});

test.each([
  ["a = 'x\\n'", 'a = "x\\n"'],
  ["a = '#{b}'", 'a = "#{b}"'],
  ["a = 'x'", "# frozen_string_literal: true\na = 'x'"],
])("%j and %j are not the same Ruby", async (before, after) => {
  expect(await isSameCode("a.rb", before, after)).toBe(false);
});
