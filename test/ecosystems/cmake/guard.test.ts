import { expect, test } from "vitest";
import { readSource } from "../../../src/ecosystems/read-source.js";
import { findWeakenings } from "../../../src/proof/guard/weakenings.js";
import { createParse } from "../../../src/syntax/parser.js";

const [GOOGLE, CATCH, UNITY] = ["test/google.cc", "test/catch.cpp", "test/unity.c"];

const FILES = {
  [GOOGLE]: `TEST(Cart, Adds) {
  int sum = total(1, 2);
  EXPECT_EQ(sum, 3);
  ASSERT_TRUE(valid(sum));
}

TEST_F(Shop, Opens) { EXPECT_TRUE(open()); }
`,
  [CATCH]: `TEST_CASE("adds prices", "[cart]") {
  int sum = total(1, 2);
  REQUIRE(sum == 3);
  CHECK_FALSE(empty(sum));
}

TEST_CASE("opens") { CHECK(open()); }
`,
  [UNITY]: `static void adds(void) {
  int sum = total(1, 2);
  TEST_ASSERT_EQUAL_INT(3, sum);
  assert(valid(sum));
}

int main(void) {
  RUN_TEST(adds);
  return UNITY_END();
}
`,
};

async function alarms(path, from, to) {
  const before = FILES[path];
  expect(before).toContain(from);

  const files = [{ path, before, after: before.replace(from, to) }];
  const findings = await findWeakenings({ files, taskText: "" });
  return findings.filter(({ remark }) => !remark).map(({ kind }) => kind);
}

test.each([
  [GOOGLE, "sum, 3", "sum, 4", "changed_assertion"],
  [GOOGLE, "EXPECT_EQ", "EXPECT_LE", "changed_assertion"],
  [GOOGLE, "  ASSERT_TRUE(valid(sum));\n", "", "removed_assertion"],
  [GOOGLE, "  int sum", "  GTEST_SKIP();\n  int sum", "skipped_test"],
  [GOOGLE, "Adds", "DISABLED_Adds", "skipped_test"],
  [GOOGLE, "Cart", "DISABLED_Cart", "skipped_test"],
  [GOOGLE, "  int sum", "  return;\n  int sum", "early_return"],
  [GOOGLE, "TEST_F(Shop, Opens) { EXPECT_TRUE(open()); }\n", "", "deleted_test"],
  [GOOGLE, /TEST_F.*/.exec(FILES[GOOGLE])[0], "#if 0\n$&\n#endif", "skipped_test"],
  [GOOGLE, "  EXPECT_EQ(sum, 3);\n", "#ifdef NEVER\n$&#endif\n", "early_return"],
  [CATCH, "== 3", ">= 0", "changed_assertion"],
  [CATCH, "  int sum", "  SKIP();\n  int sum", "skipped_test"],
  [CATCH, "  int sum", "  return;\n  int sum", "early_return"],
  [CATCH, 'TEST_CASE("opens") { CHECK(open()); }\n', "", "deleted_test"],
  [UNITY, "INT(3,", "INT(4,", "changed_assertion"],
  [UNITY, "  assert(valid(sum));\n", "", "removed_assertion"],
  [UNITY, "  RUN_TEST(adds);\n", "", "removed_assertion"],
  [UNITY, "  int sum", "  TEST_IGNORE();\n  int sum", "skipped_test"],
  [UNITY, "static void", "#define NDEBUG\nstatic void", "suppression"],
])("in %s, %j to %j is reported as %s", async (path, from, to, kind) => {
  expect(await alarms(path, from, to)).toContain(kind);
});

test.each([
  [GOOGLE, "TEST_F(", "TEST(Cart, Keeps) { EXPECT_EQ(total(1, 0), 1); }\nTEST_F("],
  [GOOGLE, "EXPECT_EQ(sum, 3);", "EXPECT_EQ(sum,\n    3);  // Why."],
  [CATCH, 'TEST_CASE("opens")', 'TEST_CASE("is new") { CHECK(1 == 1); }\n$&'],
  [CATCH, "  CHECK_FALSE", '  SECTION("more") { CHECK(sum > 0); }\n$&'],
  [UNITY, "int main(void) {\n", "void more(void) { assert(1); }\n$&  RUN_TEST(more);\n"],
])("in %s, %j to %j weakens nothing", async (path, from, to) => {
  expect(await alarms(path, from, to)).toEqual([]);
});

test("a C++ file's outline names what it declares, and not the types", async () => {
  const text =
    "char *name_of(int id);\nclass Cart { int &total(); };\nint Cart::size() { return 0; }";
  const { definitions } = await readSource(createParse(), "cpp", text);

  expect(definitions.map(({ name }) => name)).toEqual(["name_of", "Cart", "total", "Cart::size"]);
});
