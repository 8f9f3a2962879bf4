// One small project with a bug per ecosystem, through its real toolchain, with no forge.yml.
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { discoverRegistries } from "../../src/ecosystems/registries.js";
import { freshCheckout } from "../../src/project/checkouts.js";
import { measure, observe } from "../../src/project/command.js";
import { createSandbox } from "../../src/project/machine.js";
import { startServer } from "../sandbox/fixtures.js";
import { writeFiles } from "../support/git.js";
import { sandboxKind, testNeeding } from "../support/machine.js";
import { tempDir } from "../support/temp.js";
import { edited, plainSandbox, repositoryOf } from "./fixture.js";

const TIMEOUT_MS = 15 * 60_000;

const FIXTURES = [
  {
    tool: "node",
    source: "add.js",
    test: "test/add.test.js",
    files: {
      "package.json": '{ "scripts": { "test": "node --test" } }',
      "add.js": "exports.add = (a, b) => a - b;\n",
      "test/add.test.js": `require("node:test")("adds", () =>
        require("node:assert").equal(require("../add.js").add(2, 2), 4));`,
    },
  },
  {
    tool: "python",
    source: "add.py",
    test: "tests/test_add.py",
    files: {
      "add.py": "def add(a, b):\n    return a - b\n",
      "tests/test_add.py": `import unittest
from add import add

class AddTest(unittest.TestCase):
    def test_adds(self):
        self.assertEqual(add(2, 2), 4)
`,
    },
  },
  {
    tool: "go",
    source: "service/add.go",
    test: "service/add_test.go",
    files: {
      "service/go.mod": "module example.invalid/add\n\ngo 1.19\n",
      "service/add.go": "package add\n\nfunc Add(a, b int) int { return a - b }\n",
      "service/add_test.go": `package add

import "testing"

func Test_adds(t *testing.T) {
	if Add(2, 2) != 4 {
		t.Fatal("not 4")
	}
}
`,
    },
  },
  {
    tool: "rust",
    source: "src/lib.rs",
    test: "tests/sum.rs",
    files: {
      ".gitignore": "target\n",
      "Cargo.toml": '[package]\nname = "add"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": "pub fn add(a: i32, b: i32) -> i32 { a - b }\n",
      "tests/sum.rs": "#[test]\nfn adds() { assert_eq!(add::add(2, 2), 4); }\n",
    },
  },
];

const plugin = (name, version) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;

const MAVEN = {
  source: "src/main/java/sum/Add.java",
  test: "src/test/java/sum/AddTest.java",
  files: {
    ".gitignore": "target\n",
    "pom.xml": `<project><modelVersion>4.0.0</modelVersion>
      <groupId>invalid.example</groupId><artifactId>add</artifactId><version>1</version>
      <properties><maven.compiler.release>11</maven.compiler.release></properties>
      <dependencies><dependency>
        <groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version>
      </dependency></dependencies>
      <build><plugins>${plugin("compiler", "3.13.0")}${plugin("surefire", "3.2.5")}</plugins></build>
    </project>`,
    "src/main/java/sum/Add.java":
      "package sum; class Add { static int add(int a, int b) { return a - b; } }",
    "src/test/java/sum/AddTest.java": `package sum; public class AddTest {
      @org.junit.Test public void adds() { org.junit.Assert.assertEquals(4, Add.add(2, 2)); } }`,
  },
};

async function redThenGreen({ files, source, test }, sandbox) {
  const run = await repositoryOf(files, sandbox).begin();
  expect(run.ok, `${run.detail}\n${run.log?.output}`).toBe(true);

  const fix = await edited(run, { [source]: files[source].replace("a - b", "a + b") });
  const [focused] = run.project.focusedCommands([test]);
  const [check] = run.project.checks;

  const before = await measure(run, await freshCheckout(run, run.commit), focused);
  expect(before.failingTests, before.output).toEqual([expect.stringContaining("adds")]);

  const { record: after, ledger } = await observe(run, await freshCheckout(run, fix.commit), check);
  expect(ledger.entries).toMatchObject([
    { name: expect.stringContaining("adds"), result: "passed" },
  ]);
  expect(after, after.output).toMatchObject({ status: "passed", totals: { passed: 1 } });
}

async function has(tool) {
  return (await plainSandbox.toolchains(tool)).length > 0;
}

for (const fixture of FIXTURES) {
  testNeeding(fixture.tool, await has(fixture.tool))(
    `a ${fixture.tool} project's test fails by name before its fix, and passes after`,
    () => redThenGreen(fixture, plainSandbox),
    TIMEOUT_MS,
  );
}

/** The machine's own Maven downloads what the fixture needs, and a loopback mirror serves it. */
async function homeWithMavenMirror() {
  const [project, home] = [tempDir(), tempDir()];
  const store = resolve("node_modules/.cache/maven");
  writeFiles(project, MAVEN.files);

  const options = [`-Dmaven.repo.local=${store}`, "-Dmaven.test.failure.ignore"];
  await execa("mvn", ["-B", "-q", ...options, "test", "clean"], { cwd: project });

  const { url } = await startServer(async (request, response) => {
    const bytes = await readFile(join(store, request.url)).catch(() => undefined);
    response.writeHead(bytes ? 200 : 404).end(bytes);
  });
  writeFiles(home, {
    ".m2/settings.xml": `<settings><mirrors><mirror><mirrorOf>central</mirrorOf><url>${url}</url></mirror></mirrors></settings>`,
  });
  return home;
}

// Maven has no plugins until it has downloaded them.
const mayDownload = !!process.env.FORGE_TEST_SKIP_NOTHING;

testNeeding(
  "Maven, a JDK, and FORGE_TEST_SKIP_NOTHING to let it download",
  mayDownload && (await has("maven")) && (await has("java")),
)(
  "a Maven project's test fails by name before its fix, and passes after",
  async () => {
    const registries = await discoverRegistries({ HOME: await homeWithMavenMirror() }, []);
    await redThenGreen(MAVEN, await createSandbox({ kind: sandboxKind, registries }));
  },
  TIMEOUT_MS,
);
