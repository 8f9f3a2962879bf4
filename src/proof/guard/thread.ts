// Parsing a large file takes seconds, in which the server's main thread would answer nobody.
import { Tinypool } from "tinypool";

/** Less than this is parsed in about the time that a thread takes to start. */
const LARGE = 100_000;

/**
 * Calls `work`, which `module` exports under its own name, and whose input and result are plain
 * data. A thread does not inherit a TypeScript loader, so only the built program uses one.
 */
export async function offThread<Input, Result>(
  module: string,
  work: (input: Input) => Promise<Result>,
  input: Input,
): Promise<Result> {
  // Only a large input would show the slip otherwise.
  if (!(work.name in (await import(module))))
    throw new Error(`${module} must export ${work.name}.`);
  if (!module.endsWith(".js") || longestTextIn(input) < LARGE) return work(input);

  const pool = new Tinypool({ filename: module, minThreads: 0, maxThreads: 1 });
  const broken = new Promise<never>((_, reject) => pool.on("error", reject));

  try {
    return await Promise.race([pool.run(input, { name: work.name }), broken]);
  } finally {
    await pool.destroy();
  }
}

function longestTextIn(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 0;

  return Object.values(value).reduce((most: number, it) => Math.max(most, longestTextIn(it)), 0);
}
