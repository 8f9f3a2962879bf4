import { expect, test } from "vitest";
import { detectPackages } from "../../src/ecosystems/packages.js";
import { readTree } from "../../src/ecosystems/shared/tree.js";

const history = {
  listFiles: async (tree) => Object.keys(tree).map((path) => ({ path })),
  readFile: async (tree, path) => Buffer.from(tree[path]),
};

const detect = async (files) => detectPackages(await readTree(history, files), "");
const like = (text) => expect.stringContaining(text);
const TESTED = '{ "scripts": { "test": "vitest run" } }';

test.each([
  ["a Gemfile for a tool", { Gemfile: 'gem "jekyll"' }, []],
  [
    "RSpec beside Minitest",
    {
      Gemfile: 'gem "rspec"',
      Rakefile: "Rake::TestTask.new",
      "spec/a_spec.rb": "",
      "test/a_test.rb": "",
    },
    [{ checks: ["bundle exec rspec", "bundle exec rake test"] }],
  ],
  [
    "Minitest's specs without Bundler",
    { Rakefile: "", "spec/a_spec.rb": "" },
    [{ install: [], checks: [like('Dir["{test,spec}/')] }],
  ],
  ["CMake without tests", { "CMakeLists.txt": "project(a)\n# enable_testing()" }, []],
  [
    "CMake's options for tests, and no others",
    {
      "CMakeLists.txt": 'option(A_BUILD_TESTS "")\noption(A_CUDA_TEST "")\ninclude(CTest)',
      "lib/CMakeLists.txt": "enable_testing()",
    },
    [{ build: [like(".cmake-build -DA_BUILD_TESTS=ON -DFETCH"), like("--build")] }],
  ],
  [
    "Bun in place of npm",
    { "package.json": TESTED, "bun.lock": "", ".bun-version": "1.2.3\n" },
    [{ ecosystem: "bun", tools: [like("bun@1.2.3")], checks: [like("bun run test")] }],
  ],
  [
    "Bun's runner without a script",
    { "package.json": "{}", "bun.lockb": "", "a.test.ts": "" },
    [{ ecosystem: "bun", checks: ["bun test"] }],
  ],
  [
    "npm beside a stray lockfile of Bun's",
    { "package.json": TESTED, "bun.lock": "", "package-lock.json": "" },
    [{ ecosystem: "node", install: ["npm ci"] }],
  ],
  ["Maven beside Gradle", { "pom.xml": "", "build.gradle": "" }, [{ ecosystem: "java" }]],
  ["an Android build", { "android/build.gradle": "classpath 'com.android.tools'" }, []],
  [
    "one Gradle build, at its wrapper's version",
    {
      "settings.gradle.kts": "",
      "core/build.gradle.kts": "",
      "gradle/wrapper/gradle-wrapper.properties": "distributionUrl=x/gradle-8.14.2-bin.zip",
    },
    [{ dir: ".", needs: [{ tool: "java" }, { ranges: ["8.14.2", "^8.14.2", "8", "9", ">8"] }] }],
  ],
  [
    "the JDK that a Gradle build compiles with",
    { "build.gradle": "java { toolchain { languageVersion = JavaLanguageVersion.of(21) } }" },
    [{ needs: [{ tool: "java" }, { tool: "java", ranges: ["21"] }, { tool: "gradle" }] }],
  ],
])("detects %s", async (_, files, packages) => {
  expect(await detect(files)).toMatchObject(packages);
});

test("Gradle's focused commands each stay in one module", async () => {
  const [{ focus }] = await detect({ "settings.gradle": "" });

  expect(focus(["src/test/java/a/ATest.java", "core/src/test/kotlin/BTest.kt", "C.java"])).toEqual([
    expect.stringMatching(/ test --tests '\*ATest'$/),
    expect.stringMatching(/ test --tests '\*BTest' -p \.\/core$/),
  ]);
});
