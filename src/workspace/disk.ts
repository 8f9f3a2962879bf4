import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { codeOf } from "../domain/errors.js";

/** Readers see the old content or the new, and writers need no lock that a crash could leave. */
export async function replaceFile(path: string, content: string): Promise<void> {
  // Git skips names that start with a dot when it lists refs.
  const draft = join(dirname(path), `.${randomUUID()}`);

  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, content);
  await rename(draft, path);
}

/**
 * Makes `dir` a bare repository, or completes a half-made one. `git init` would do the same under
 * a lock, and so fail beside another process or after a crash.
 */
export async function ensureBareRepository(dir: string): Promise<void> {
  await mkdir(join(dir, "objects", "pack"), { recursive: true });
  await mkdir(join(dir, "refs"), { recursive: true });
  await replaceFile(join(dir, "config"), "[core]\n\trepositoryformatversion = 0\n\tbare = true\n");
  await replaceFile(join(dir, "HEAD"), "ref: refs/heads/unborn\n");
}

/** Also removes read-only directories, and trees too deep for `fs.rm`. Follows no symlink. */
export async function removeDirectory(dir: string): Promise<void> {
  const { failed } = await execa("rm", ["-rf", "--", dir], { reject: false, stdio: "ignore" });
  if (!failed) return;

  await execa("chmod", ["-R", "u+rwX", dir], { reject: false, stdio: "ignore" });
  await execa("rm", ["-rf", "--", dir]);
}

export function readIfPresent(path: string): Promise<string | undefined> {
  return readFile(path, "utf8").catch(ignoreMissing);
}

export async function listIfPresent(dir: string): Promise<string[]> {
  return (await readdir(dir).catch(ignoreMissing)) ?? [];
}

export function ignoreMissing(error: unknown): undefined {
  if (codeOf(error) !== "ENOENT") throw error;
  return undefined;
}
