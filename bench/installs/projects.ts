// One small project for each package manager.

export interface SmallProject {
  files: Record<string, string>;
  /** Writes its lockfile. */
  lock?: string;
  /** The download alone, where set-up goes on to compile, which would hide the proxy's share. */
  setup?: string;
}

const NODE_PACKAGES = { express: "4.21.2", mocha: "10.8.2" };
const PYTHON_PACKAGES = ["flask==3.0.3", "requests==2.32.3", "pytest==8.3.4"];

function node(lock: string, packageManager?: string): SmallProject {
  const manifest = { name: "small", packageManager, devDependencies: NODE_PACKAGES };
  const scripts = { test: "mocha" };
  return { files: { "package.json": JSON.stringify({ ...manifest, scripts }, null, 2) }, lock };
}

const PYTHON_TEST = { "tests/test_small.py": "def test_small():\n    assert 1 + 1 == 2\n" };

const PYPROJECT = `[project]
name = "small"
version = "1"
requires-python = ">=3.9"
dependencies = ${JSON.stringify(PYTHON_PACKAGES)}
`;

const GO_MODULE = `module example.invalid/small

go 1.21

require (
	github.com/spf13/cobra v1.8.1
	github.com/stretchr/testify v1.9.0
	golang.org/x/text v0.14.0
)
`;

const GO_TEST = `package small

import (
	_ "github.com/spf13/cobra"
	_ "github.com/stretchr/testify/assert"
	_ "golang.org/x/text/language"
)
`;

const CRATE = `[package]
name = "small"
version = "1.0.0"
edition = "2021"

[dependencies]
clap = "4"
regex = "1"
serde_json = "1"
`;

const POM = `<project><modelVersion>4.0.0</modelVersion>
  <groupId>invalid.example</groupId><artifactId>small</artifactId><version>1</version>
  <properties>
    <maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target>
  </properties>
  <dependencies><dependency>
    <groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version>
  </dependency></dependencies>
</project>`;

const GRADLE_BUILD = `apply plugin: "java"
repositories { mavenCentral() }
dependencies { testImplementation "junit:junit:4.13.2" }
`;

const JAVA_TEST = {
  "src/test/java/SmallTest.java":
    "public class SmallTest { @org.junit.Test public void runs() {} }",
};

export const PROJECTS: Readonly<Record<string, SmallProject>> = {
  npm: node("npm install --package-lock-only"),
  pnpm: node("npx -y pnpm@10.18.0 install --lockfile-only", "pnpm@10.18.0"),
  yarn1: node("npx -y yarn@1.22.22 install", "yarn@1.22.22"),
  yarn4: node("npx -y -p @yarnpkg/cli-dist@4.9.2 yarn install --no-immutable", "yarn@4.9.2"),
  bun: node("npx -y bun@1.3.0 install --lockfile-only", "bun@1.3.0"),
  pip: { files: { ...PYTHON_TEST, "requirements.txt": PYTHON_PACKAGES.join("\n") } },
  uv: {
    files: { ...PYTHON_TEST, "pyproject.toml": PYPROJECT },
    lock: "python3 -m pip install --target ~/uv uv && ~/uv/bin/uv lock",
  },
  poetry: {
    files: {
      ...PYTHON_TEST,
      "pyproject.toml": `${PYPROJECT}[tool.poetry]\npackage-mode = false\n`,
    },
    lock: "python3 -m venv ~/poetry && ~/poetry/bin/pip install poetry && ~/poetry/bin/poetry lock",
  },
  go: {
    files: { "go.mod": GO_MODULE, "small_test.go": GO_TEST },
    lock: "go mod tidy",
    setup: "go mod download",
  },
  cargo: {
    files: { "Cargo.toml": CRATE, "src/lib.rs": "" },
    lock: "cargo generate-lockfile",
    setup: "cargo fetch",
  },
  maven: { files: { ...JAVA_TEST, "pom.xml": POM } },
  gradle: { files: { ...JAVA_TEST, "build.gradle": GRADLE_BUILD } },
};
