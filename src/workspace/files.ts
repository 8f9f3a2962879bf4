/** Why a path could not be used. `message` is written for the model. */
export interface FileProblem {
  ok: false;
  kind: "outside" | "not_found" | "not_a_file" | "too_large" | "unwritable";
  message: string;
}

/**
 * Files below one directory that a sandboxed command can also write. No path, symlink or race
 * leads out of it, and `.git` is never reachable. `path` in a result is the real, normalised path
 * from the root, after symlinks that stay inside.
 */
export interface ConfinedFiles {
  /** Where a path really leads, whether or not the file exists yet. */
  resolve(path: string): Promise<{ ok: true; path: string } | FileProblem>;
  read(path: string): Promise<{ ok: true; path: string; bytes: Buffer } | FileProblem>;
  /** Makes missing directories, and keeps an existing file's mode. */
  write(
    path: string,
    bytes: Buffer,
  ): Promise<{ ok: true; path: string; created: boolean } | FileProblem>;
}
