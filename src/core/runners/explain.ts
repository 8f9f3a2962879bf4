// Finds the message and the place in the lines that a runner prints under a failure.
import { mentionsLibrary } from "./paths.js";

export interface Place {
  path?: string;
  line?: number;
}

const THROWN = /^(?:Uncaught )?[\w.$]*(?:Error|Exception|Failure)(?: \[\w+\])?(?::|$)/;
const PYTHON_FRAME = /^\s*(?:E\s+)?File "([^"]+)", line (\d+)|^([^\s:]+\.py):(\d+):(?: |$)/;
const FRAME = /(?:^|[\s('])((?:file:\/\/)?[^\s():']+\.(?:[cm]?[jt]sx?|vue|svelte|go|rs)):(\d+)/;
const FOREIGN_FRAME = /^\s*(?:at |❯ |\d+: +(?:core|std|__rustc)::)|\(node:|^\s*node:/;
const JAVA_LIBRARY_FRAME = /^\s*at (?:org\.junit|org\.apache\.maven|java\.|jdk\.|sun\.)/;

/** Blank lines and stack frames of libraries explain nothing. */
export function isNoise(line: string): boolean {
  if (line.trim() === "" || JAVA_LIBRARY_FRAME.test(line)) return true;
  return FOREIGN_FRAME.test(line) && mentionsLibrary(line);
}

export function messageIn(lines: readonly string[]): string {
  const trimmed = lines.map((line) => line.trim());
  // Python puts the exception that counts last, after those that led to it.
  const thrown = trimmed.some((line) => line.startsWith("Traceback (most"))
    ? trimmed.findLast((line) => THROWN.test(line))
    : trimmed.find((line) => THROWN.test(line));

  return thrown ?? trimmed[0] ?? "";
}

/** The innermost frame in the project's own code, or in `file` when the trace passes through it. */
export function placeIn(lines: readonly string[], file?: string): Place {
  const own = lines.filter((line) => !mentionsLibrary(line));
  const places = [
    ...own.flatMap((line) => placeOf(PYTHON_FRAME.exec(line))).reverse(),
    ...own.flatMap((line) => placeOf(FRAME.exec(line))),
  ];

  if (!file) return places[0] ?? {};
  return { path: file, line: places.find(({ path }) => path?.endsWith(file))?.line };
}

function placeOf(match: RegExpExecArray | null): Place[] {
  return match ? [{ path: match[1] ?? match[3], line: Number(match[2] ?? match[4]) }] : [];
}
