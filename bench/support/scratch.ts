import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A directory that is removed when this process exits. */
export function scratchDir(): string {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "forge-bench-")));
  process.once("exit", () => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
  return dir;
}
