// Projects whose `source` subtracts. `tests` shows it, and `ledger` is what the check then gives.

const ruby = (gem, more) => ({
  Gemfile: `source "https://rubygems.org"\ngem "rake"\ngem "${gem}"\n`,
  "lib/sum.rb": "def add(a, b)\n  a - b\nend\n",
  ...more,
});

const spec = (body) => `require "sum"\n\nRSpec.describe "sum" do\n${body}\nend\n`;

export const RSPEC = {
  source: "lib/sum.rb",
  files: ruby("rspec", {
    "spec/zero_spec.rb": spec(`it('keeps "zéro"') { expect(add(1, 0)).to eq 1 }\nxit("waits") {}`),
  }),
  tests: { "spec/add_spec.rb": spec(`it("adds") { expect(add(2, 2)).to eq 4 }`) },
  ledger: {
    "spec/add_spec.rb > sum adds": "failed",
    'spec/zero_spec.rb > sum keeps "zéro"': "passed",
    "spec/zero_spec.rb > sum waits": "skipped",
  },
};

function unitProject(gem, library, parent, skip, more) {
  const file = (name, body) =>
    `require "${library}"\nrequire "sum"\n\nclass ${name} < ${parent}\n${body}\nend\n`;
  const zero = `def test_zero\n  assert_equal 1, add(1, 0)\n  refute_match(/forge-/, ENV["RUBYOPT"])\nend`;

  return {
    source: "lib/sum.rb",
    files: ruby(gem, {
      "test/test_zero.rb": file("ZeroTest", `${zero}\ndef test_waits\n  ${skip}\nend`),
      ...more,
    }),
    tests: {
      "test/test_add.rb": file("AddTest", "def test_adds\n  assert_equal 4, add(2, 2)\nend"),
    },
    ledger: {
      "test/test_add.rb > AddTest#test_adds": "failed",
      "test/test_zero.rb > ZeroTest#test_zero": "passed",
      "test/test_zero.rb > ZeroTest#test_waits": "skipped",
    },
  };
}

export const MINITEST = unitProject("minitest", "minitest/autorun", "Minitest::Test", "skip", {
  Rakefile: 'require "rake/testtask"\nRake::TestTask.new\n',
});
export const TEST_UNIT = unitProject("test-unit", "test/unit", "Test::Unit::TestCase", "omit");

const lists = (...tests) => `cmake_minimum_required(VERSION 3.16)
project(sum C)
option(SUM_BUILD_TESTS "Build the tests" OFF)
add_library(sum src/sum.c)
if(SUM_BUILD_TESTS)
  enable_testing()
  foreach(name ${tests.join(" ")})
    add_executable(\${name} tests/\${name}.c)
    target_link_libraries(\${name} sum)
    add_test(NAME \${name} COMMAND \${name})
  endforeach()
  set_tests_properties(waits PROPERTIES SKIP_RETURN_CODE 77)
endif()
`;
const program = (result) => `int add(int, int);\nint main(void) { return ${result}; }\n`;

export const CMAKE = {
  source: "src/sum.c",
  files: {
    "CMakeLists.txt": lists("zero", "waits"),
    "src/sum.c": "int add(int a, int b) { return a - b; }\n",
    "tests/zero.c": program("add(1, 0) != 1"),
    "tests/waits.c": program("77"),
  },
  tests: {
    "CMakeLists.txt": lists("zero", "waits", "adds"),
    "tests/adds.c": program("add(2, 2) != 4"),
  },
  ledger: { adds: "failed", zero: "passed", waits: "skipped" },
};

const BUN_PACKAGE = { name: "sum", dependencies: { "is-number": "7.0.0" } };

const bunTest = (body) =>
  `import { describe, expect, test } from "bun:test";\nimport { add } from "../src/sum";\n${body}\n`;

export const BUN = {
  source: "src/sum.ts",
  files: {
    ".gitignore": "node_modules\n",
    "package.json": JSON.stringify({ ...BUN_PACKAGE, scripts: { test: "bun test" } }),
    "bun.lock": JSON.stringify({
      lockfileVersion: 1,
      workspaces: { "": BUN_PACKAGE },
      packages: { "is-number": ["is-number@7.0.0", "", {}, ""] },
    }),
    "src/sum.ts":
      'import isNumber from "is-number";\nexport const add = (a, b) => isNumber(a) && a - b;\n',
    "test/zero.test.ts": bunTest(
      'describe("sum", () => { test("zero", () => expect(add(1, 0)).toBe(1)); test.todo("waits"); });',
    ),
  },
  tests: { "test/add.test.ts": bunTest('test("adds", () => expect(add(2, 2)).toBe(4));') },
  ledger: {
    "test/add.test.ts > adds": "failed",
    "test/zero.test.ts > sum > zero": "passed",
    "test/zero.test.ts > sum > waits": "skipped",
  },
};

const junit = (name, body) =>
  `package sum;\nimport org.junit.*;\npublic class ${name} {\n${body}\n}\n`;

export const GRADLE = {
  source: "src/main/java/sum/Sum.java",
  files: {
    ".gitignore": "build\n.gradle\n",
    "settings.gradle": 'rootProject.name = "sum"\n',
    "build.gradle": `apply plugin: "java"
repositories { mavenCentral() }
dependencies { testImplementation "junit:junit:4.13.2" }
`,
    "src/main/java/sum/Sum.java":
      "package sum; class Sum { static int add(int a, int b) { return a - b; } }",
    "src/test/java/sum/ZeroTest.java": junit(
      "ZeroTest",
      `@Test public void zero() { Assert.assertEquals(1, Sum.add(1, 0)); }
      @Ignore @Test public void waits() {}`,
    ),
  },
  tests: {
    "src/test/java/sum/AddTest.java": junit(
      "AddTest",
      "@Test public void adds() { Assert.assertEquals(4, Sum.add(2, 2)); }",
    ),
  },
  ledger: {
    "sum.AddTest.adds": "failed",
    "sum.ZeroTest.zero": "passed",
    "sum.ZeroTest.waits": "skipped",
  },
};
