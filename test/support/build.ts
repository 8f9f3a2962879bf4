// Vitest's global set-up. End-to-end tests run the built product, from a folder of this test run's
// own, so that `npm run build` or a second test run cannot change it under them.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export default function build() {
  const cache = join(ROOT, "node_modules/.cache");
  mkdirSync(cache, { recursive: true });
  const dir = mkdtempSync(join(cache, "forge-build-"));

  const tsc = join(ROOT, "node_modules/.bin/tsc");
  execFileSync(tsc, ["-p", ROOT, "--noCheck", "--outDir", join(dir, "dist")], { stdio: "inherit" });
  for (const path of ["package.json", "app.yml", "assets"]) {
    cpSync(join(ROOT, path), join(dir, path), { recursive: true });
  }

  process.env.FORGE_TEST_BIN = join(dir, "dist/cli/main.js");
  return () => rmSync(dir, { recursive: true, force: true });
}
