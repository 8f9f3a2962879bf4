import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { readImports } from "../../scripts/imports.js";
import { writeFiles } from "../support/git.js";
import { tempDir } from "../support/temp.js";

const DIST = join(process.env.FORGE_TEST_BIN, "../..");
const manifest = JSON.parse(readFileSync("package.json", "utf8"));

test("the package holds the built sources and its few documents, and no secret", async () => {
  const dir = tempDir();
  const assets = readdirSync("assets", { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  const documents = [".env.example", "LICENSE", "app.yml", "forge.schema.json", ...assets];

  for (const file of [...documents, ".gitignore"]) cpSync(file, join(dir, file));
  cpSync(DIST, join(dir, "dist"), { recursive: true });
  writeFiles(dir, { ".env": "", "key.pem": "", "src/a.ts": "", "test/a.ts": "", "demo/a.ts": "" });
  // Some versions of npm run `prepare` whatever they are told, and the build is done.
  writeFileSync(join(dir, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));

  const { stdout } = await execa("npm", ["pack", "--dry-run", "--json", "--offline"], { cwd: dir });
  const packed = Object.values(JSON.parse(stdout))[0].files.map(({ path }) => path);
  const built = readdirSync(DIST, { recursive: true })
    .filter((path) => path.endsWith(".js"))
    .map((path) => `dist/${path}`);

  expect(packed.sort()).toEqual([...documents, "package.json", ...built].sort());
  expect(packed).toContain(manifest.bin.forge);
  expect(readFileSync(join(dir, manifest.bin.forge), "utf8")).toMatch(/^#!\/usr\/bin\/env node\n/);
});

test("every package that the build imports is a dependency", () => {
  const packages = readImports(DIST)
    .map(({ specifier }) => specifier)
    .filter((specifier) => !specifier.startsWith(".") && !isBuiltin(specifier))
    .map((specifier) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0]);

  expect(packages).toContain("probot");
  expect(packages.filter((name) => !(name in manifest.dependencies))).toEqual([]);
});
