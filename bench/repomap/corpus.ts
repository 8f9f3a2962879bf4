// A repository of any size, made of real code in which no two blobs are the same.
import { execa } from "execa";
import { grammarOf } from "../../src/ecosystems/formats.js";
import { purposeOf } from "../../src/repomap/purpose.js";
import { git, sourceAt } from "./source.js";

const AVERAGE_BYTES = 7500;
const MAX_SAMPLE_BYTES = 200_000;

interface Sample {
  path: string;
  bytes: Buffer;
}

/** The files at HEAD that the map would parse. */
export async function samplesOf(dir: string, number: number): Promise<Sample[]> {
  const source = sourceAt(dir);
  const files = (await source.listFiles(git(dir, "rev-parse", "HEAD"))).filter(
    ({ path }) => grammarOf(path) && purposeOf(path) !== "generated" && /^[\w./-]+$/.test(path),
  );
  const blobs = await source.readBlobs(
    files.map(({ oid }) => oid),
    MAX_SAMPLE_BYTES,
  );

  return files.flatMap(({ path, oid }) => {
    const bytes = blobs.get(oid);
    return bytes ? [{ path: `project${number}/${path}`, bytes }] : [];
  });
}

export async function buildCorpus(
  dir: string,
  samples: readonly Sample[],
  size: number,
): Promise<{ commit: string; bytes: number }> {
  const small = samples.filter(({ bytes }) => bytes.length <= AVERAGE_BYTES);
  const large = samples.filter(({ bytes }) => bytes.length > AVERAGE_BYTES);
  const taken = new Map<readonly Sample[], number>();
  let bytes = 0;

  function* commands(): Generator<Buffer> {
    yield Buffer.from(
      "commit refs/heads/main\ncommitter Bench <bench@localhost> 0 +0000\ndata 0\n",
    );

    for (let index = 0; index < size; index++) {
      // Drawing from one side or the other holds the average size.
      const side = bytes > index * AVERAGE_BYTES ? small : large;
      const turn = taken.get(side) ?? 0;
      const sample = side[turn % side.length];
      if (!sample) throw new Error("The repositories need code files above and below 7.5 kB.");
      taken.set(side, turn + 1);

      const mark = Buffer.from(`\n${sample.path.endsWith(".py") ? "#" : "//"} ${index}\n`);
      const length = sample.bytes.length + mark.length;
      const path = `copy${Math.floor(turn / side.length)}/${sample.path}`;
      bytes += length;
      yield Buffer.concat([
        Buffer.from(`M 100644 inline ${path}\ndata ${length}\n`),
        sample.bytes,
        mark,
      ]);
    }
  }

  git(dir, "init", "--quiet", "--bare");
  await execa("git", ["-c", "core.compression=1", "fast-import", "--quiet", "--depth=0"], {
    cwd: dir,
    stdin: commands(),
  });
  return { commit: git(dir, "rev-parse", "refs/heads/main"), bytes };
}
