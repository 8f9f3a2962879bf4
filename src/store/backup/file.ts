// A backup's file: gzipped JSON Lines. A header, each table followed by its rows, the sequences,
// the pending jobs, and an end mark.
import { randomBytes } from "node:crypto";
import { createReadStream, createWriteStream, existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { constants, createGunzip, createGzip } from "node:zlib";
import { z } from "zod";
import { codeOf, messageOf, UserError, unreadable } from "../../domain/errors.js";
import { parseJson } from "../../text/json.js";
import type { Job } from "../queue/jobs.js";

/** Of the file's layout. The version of its tables is the header's `schema`. */
export const FORMAT = 1;

const headerSchema = z.object({
  forgeBackup: z.number(),
  schema: z.int().positive(),
  takenAt: z.string(),
});
export type Header = z.infer<typeof headerSchema>;

const jobEnvelope = z.object({ queue: z.string(), key: z.string() });

const entrySchema = z.union([
  /** A row of the table that was named last, each value in PostgreSQL's text form. */
  z.array(z.string().nullable()),
  z.object({ table: z.string(), columns: z.array(z.string()) }),
  z.object({ sequence: z.string(), value: z.string() }),
  z.object({ job: z.custom<Job>((it) => jobEnvelope.safeParse(it).success), dueMs: z.number() }),
]);
export type Entry = z.infer<typeof entrySchema>;

const END = '"end"';

export function parseEntry(value: unknown): Entry {
  return entrySchema.parse(value);
}

/** The file appears whole or not at all, and only its owner can read it. */
export async function writeBackupFile(
  path: string,
  header: Header,
  entries: AsyncIterable<Entry>,
): Promise<void> {
  if (existsSync(path)) throw new UserError(`${path} exists already. Choose another name.`);

  async function* lines(): AsyncGenerator<string> {
    yield `${JSON.stringify(header)}\n`;
    for await (const entry of entries) yield `${JSON.stringify(entry)}\n`;
    yield `${END}\n`;
  }

  const draft = `${path}.${randomBytes(4).toString("hex")}.partial`;
  try {
    // The fastest level, because the embedded database serves nobody else meanwhile.
    const gzip = createGzip({ level: constants.Z_BEST_SPEED });
    await pipeline(
      lines,
      gzip,
      createWriteStream(draft, { flags: "wx", mode: 0o600, flush: true }),
    );
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new UserError(`Cannot write ${path} (${codeOf(error)}). Choose another place.`);
  }
}

export async function readHeader(path: string): Promise<Header> {
  for await (const line of readLines(path)) {
    const first = parseJson(line);
    const format = headerSchema.pick({ forgeBackup: true }).safeParse(first).data?.forgeBackup;
    if (format !== undefined && format > FORMAT) {
      throw new UserError(
        `${path} was written by a newer Forge (format ${format}; this one reads ${FORMAT}). ` +
          "Upgrade Forge.",
      );
    }

    const header = headerSchema.safeParse(first).data;
    if (header) return header;
    break;
  }
  throw new UserError(`${path} is not a Forge backup.`);
}

/** Returns only once the end mark and gzip's checksum have shown the file to be whole. */
export async function* readEntries(path: string): AsyncGenerator<Entry> {
  let number = 0;
  let ended = false;

  for await (const line of readLines(path)) {
    if (++number === 1) continue;
    if (ended) throw damaged(path, `line ${number} follows the end`);

    ended = line === END;
    if (ended) continue;

    const entry = entrySchema.safeParse(parseJson(line)).data;
    if (!entry) throw damaged(path, `line ${number} cannot be read`);
    yield entry;
  }
  if (!ended) throw damaged(path, "it has no end mark");
}

/** Not `readline`, which also breaks lines at characters that JSON leaves unescaped. */
async function* readLines(path: string): AsyncGenerator<string> {
  const file = createReadStream(path);
  const text = file.pipe(createGunzip()).setEncoding("utf8");
  file.on("error", (error) => text.destroy(error));
  let begun = "";

  try {
    for await (const chunk of text) {
      const [first, ...more] = String(chunk).split("\n");
      begun += first;

      for (const next of more) {
        yield begun;
        begun = next;
      }
    }
  } catch (error) {
    if (codeOf(error)?.startsWith("Z_")) throw unzipFailure(path, error);
    throw unreadable(path, error);
  } finally {
    file.destroy();
  }
}

function unzipFailure(path: string, error: unknown): UserError {
  const reason = messageOf(error);
  return reason === "incorrect header check"
    ? new UserError(`${path} is not a Forge backup.`)
    : damaged(path, reason);
}

export function damaged(path: string, reason: string): UserError {
  return new UserError(`${path} is cut short or damaged (${reason}). Nothing was restored.`);
}
