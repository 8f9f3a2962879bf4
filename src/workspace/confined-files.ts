import { constants, type Stats } from "node:fs";
import { type FileHandle, lstat, mkdir, open, readlink } from "node:fs/promises";
import { posix } from "node:path";
import { codeOf } from "../domain/errors.js";
import type { ConfinedFiles, FileProblem } from "./files.js";

const { O_CREAT, O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK, O_RDONLY, O_WRONLY } = constants;

const READ_LIMIT_MB = 10;
const MAX_PATH_LENGTH = 4096;
const MAX_LINKS = 40;
const MAX_DEPTH = 100;

const NAMES_A_DIRECTORY = /\/\.{0,2}$/;

/** A directory held open, and the path through which its entries are reached. */
interface Directory {
  name: string;
  handle: FileHandle;
  via: string;
}

/** Where a walk ended: in `directory`, with `rest` being a file there or names yet to be made. */
interface WalkEnd {
  ok: true;
  path: string;
  directory: Directory;
  rest: string[];
}

/**
 * Confines file access to `root`. An absolute path or link target counts as inside when it is under
 * `root` or one of `aliases`, the names by which commands know it. The root resolves to ".".
 */
export function confineFiles(root: string, options: { aliases?: string[] } = {}): ConfinedFiles {
  const rootPath = posix.resolve(root);
  const prefixes = [rootPath, ...(options.aliases ?? [])].map(namesOf);

  async function at<Result>(
    path: string,
    verb: "read" | "written",
    act: (place: WalkEnd) => Promise<Result | FileProblem>,
  ): Promise<Result | FileProblem> {
    const trail = [await openDirectory(rootPath, "")];

    try {
      const place = await walk(trail, path, prefixes);
      return place.ok ? await act(place) : place;
    } catch (error) {
      return explainSystemError(error, path, verb);
    } finally {
      await leave(trail, 0);
    }
  }

  return {
    resolve: (path) => at(path, "read", async (place) => ({ ok: true, path: place.path }) as const),
    read: (path) => at(path, "read", readAt),
    write: (path, bytes) =>
      at(path, "written", async (place) =>
        NAMES_A_DIRECTORY.test(path) ? notAFile(path) : writeAt(place, bytes),
      ),
  };
}

/**
 * Follows `path` one name at a time, resolving links here and never in the kernel. `trail` holds
 * the open directories from the root down, so ".." is a step back along it.
 */
async function walk(
  trail: Directory[],
  path: string,
  prefixes: string[][],
): Promise<WalkEnd | FileProblem> {
  if (path.length > MAX_PATH_LENGTH) return problem("not_found", path, "is too long for a path.");
  if (path.includes("\0")) return problem("outside", path, "has a NUL character. Leave it out.");

  const pending = namesFromRoot(path, prefixes);
  if (!pending) return outside(path);

  const rest: string[] = [];
  let links = 0;

  for (let name = pending.shift(); name !== undefined; name = pending.shift()) {
    if (name.toLowerCase() === ".git") {
      return problem("outside", path, "leads into .git, which the file tools cannot use.");
    }
    if (trail.length + rest.length > MAX_DEPTH) {
      return problem("not_found", path, `is more than ${MAX_DEPTH} directories deep.`);
    }

    if (name === "..") {
      if (rest.length > 0) rest.pop();
      else if (trail.length > 1) await leave(trail, trail.length - 1);
      else return outside(path);
      continue;
    }

    const entry = `${innermost(trail).via}/${name}`;
    const stats = rest.length === 0 ? await lstatIfPresent(entry) : undefined;

    if (stats?.isSymbolicLink()) {
      links += 1;
      if (links > MAX_LINKS) return problem("not_found", path, "leads into a loop of symlinks.");

      const target = await readlink(entry);
      const names = namesFromRoot(target, prefixes);
      if (!names) return outside(path);

      if (posix.isAbsolute(target)) await leave(trail, 1);
      pending.unshift(...names);
    } else if (stats?.isDirectory()) {
      trail.push(await openDirectory(entry, name));
    } else if (stats && !stats.isFile()) {
      return notAFile(path);
    } else if (stats && pending.length > 0) {
      return problem("not_a_file", path, `leads through ${quote(name)}, which is no directory.`);
    } else {
      rest.push(name);
    }
  }

  const names = [...trail.slice(1).map((directory) => directory.name), ...rest];
  return { ok: true, path: names.join("/") || ".", directory: innermost(trail), rest };
}

async function readAt({ path, directory, rest }: WalkEnd): ReturnType<ConfinedFiles["read"]> {
  if (rest.length === 0) return notAFile(path);
  if (rest.length > 1) return notFound(path);

  // Without O_NONBLOCK, a FIFO put here since the walk would block the open for ever.
  const file = await open(`${directory.via}/${rest[0]}`, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);

  try {
    const stats = await file.stat();
    if (!stats.isFile()) return notAFile(path);

    if (stats.size > READ_LIMIT_MB * 1024 * 1024) {
      const advice = "Use a command such as head or grep to see a part of it.";
      return problem("too_large", path, `is over the limit of ${READ_LIMIT_MB} MB. ${advice}`);
    }
    return { ok: true, path, bytes: await readUpTo(file, stats.size) };
  } finally {
    await file.close();
  }
}

/** Unlike `readFile`, this stays bounded when the file grows after its size was checked. */
async function readUpTo(file: FileHandle, size: number): Promise<Buffer> {
  const bytes = Buffer.alloc(size);
  let filled = 0;

  while (filled < size) {
    const { bytesRead } = await file.read(bytes, filled, size - filled, filled);
    if (bytesRead === 0) break;
    filled += bytesRead;
  }
  return bytes.subarray(0, filled);
}

async function writeAt(place: WalkEnd, bytes: Buffer): ReturnType<ConfinedFiles["write"]> {
  const { path, rest } = place;
  if (rest.length === 0) return notAFile(path);

  const trail = [place.directory];
  let file: FileHandle | undefined;

  try {
    for (const name of rest.slice(0, -1)) {
      const entry = `${innermost(trail).via}/${name}`;
      await mkdir(entry).catch((error) => {
        if (codeOf(error) !== "EEXIST") throw error;
      });
      trail.push(await openDirectory(entry, name));
    }

    const entry = `${innermost(trail).via}/${rest.at(-1)}`;
    const created = (await lstatIfPresent(entry)) === undefined;

    file = await open(entry, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK);
    if (!(await file.stat()).isFile()) return notAFile(path);

    await file.truncate();
    await file.writeFile(bytes);
    return { ok: true, path, created };
  } finally {
    await file?.close();
    await leave(trail, 1);
  }
}

/**
 * Node has no `openat`, but on Linux a path through /proc/self/fd does the same: it keeps naming
 * this directory whatever is renamed meanwhile. Elsewhere the real path has to do, which is safe
 * only while no command runs.
 */
async function openDirectory(path: string, name: string): Promise<Directory> {
  const handle = await open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  return { name, handle, via: process.platform === "linux" ? `/proc/self/fd/${handle.fd}` : path };
}

/** Closes all but the first `keep` directories. */
async function leave(trail: Directory[], keep: number): Promise<void> {
  await Promise.all(trail.splice(keep).map((directory) => directory.handle.close()));
}

function innermost(trail: Directory[]): Directory {
  const directory = trail.at(-1);
  if (!directory) throw new Error("A walk left its root.");
  return directory;
}

async function lstatIfPresent(path: string): Promise<Stats | undefined> {
  try {
    return await lstat(path);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

function namesOf(path: string): string[] {
  return path.split("/").filter((name) => name !== "" && name !== ".");
}

/** The names to walk. For an absolute path, those after its prefix, if it has one. */
function namesFromRoot(path: string, prefixes: string[][]): string[] | undefined {
  const names = namesOf(path);
  if (!posix.isAbsolute(path)) return names;

  const prefix = prefixes.find((each) => each.every((name, index) => names[index] === name));
  return prefix && names.slice(prefix.length);
}

/** Node's own message would name a host path, so only the code is passed on. */
function explainSystemError(error: unknown, path: string, verb: "read" | "written"): FileProblem {
  const code = codeOf(error);
  const kind = verb === "written" ? "unwritable" : "not_a_file";

  switch (code) {
    case "ENOENT":
      return notFound(path);
    case "ENAMETOOLONG":
      return problem("not_found", path, "has a name that is too long.");
    case "EACCES":
    case "EPERM":
    case "EROFS":
    case "ETXTBSY":
    case "EILSEQ":
      return problem(kind, path, `cannot be ${verb} (${code}). Check it with ls -l.`);
    case "EINVAL":
    case "EISDIR":
    case "ELOOP":
    case "ENOTDIR":
    case "ENXIO":
      return problem(kind, path, `was replaced while it was being ${verb}. Try again.`);
    default:
      throw error;
  }
}

function outside(path: string): FileProblem {
  return problem("outside", path, "leads out of the repository. Give a path from its root.");
}

function notFound(path: string): FileProblem {
  return problem("not_found", path, "does not exist. Check the path, from the repository's root.");
}

function notAFile(path: string): FileProblem {
  return problem("not_a_file", path, "is a directory or a special file. Name a regular file.");
}

function problem(kind: FileProblem["kind"], path: string, predicate: string): FileProblem {
  return { ok: false, kind, message: `${quote(path)} ${predicate}` };
}

function quote(path: string): string {
  return JSON.stringify(path.length > 200 ? `${path.slice(0, 200)}…` : path);
}
