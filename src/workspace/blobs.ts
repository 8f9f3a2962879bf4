// Reads in bulk, so that the number of git processes does not grow with the number of objects.
import { gitBytes, gitLine, objectId, type Repository } from "./host-git.js";

/** By id. A blob that is missing, or larger than `maxBytes`, is left out without being read. */
export async function readBlobs(
  repository: Repository,
  ids: readonly string[],
  maxBytes: number,
): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();

  const found = await gitLine(repository, ["cat-file", "--batch-check", "--buffer"], {
    input: ids.map((id) => `${objectId(id)}\n`).join(""),
  });
  const wanted = [...found.matchAll(/^(\w+) blob (\d+)$/gm)]
    .map(([, id = "", size]) => ({ id, size: Number(size) }))
    .filter(({ size }) => size <= maxBytes);
  if (wanted.length === 0) return blobs;

  const output = await gitBytes(repository, ["cat-file", "--batch", "--buffer"], {
    input: wanted.map(({ id }) => `${id}\n`).join(""),
  });

  // Each blob comes as a header line, its bytes and a newline.
  let offset = 0;
  for (const { id, size } of wanted) {
    const start = output.indexOf("\n", offset) + 1;
    blobs.set(id, output.subarray(start, start + size));
    offset = start + size + 1;
  }
  return blobs;
}

/** The newest non-merge commits with the paths that each changed, newest first. */
export async function recentCommits(
  repository: Repository,
  commit: string,
  count: number,
): Promise<{ subject: string; paths: string[] }[]> {
  const format = ["-z", "--name-only", "--no-renames", "--format=%x00>%s"];
  const range = ["--no-merges", `--max-count=${count}`, objectId(commit), "--"];
  const output = await gitBytes(repository, ["log", ...format, ...range]);

  // No path is empty, so two NULs in a row can only begin a commit.
  return `\0${output}`
    .split("\0\0>")
    .slice(1)
    .map((entry) => {
      const [subject = "", ...paths] = entry.replace("\0\n", "\0").split("\0");
      return { subject, paths: paths.filter(Boolean) };
    });
}
