import { stripAnsi } from "../../../../text/truncate.js";

const LONGEST_LINE = 2000;
const TIMESTAMP = /^\uFEFF?\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z ?/;
const UNPRINTABLE = /\p{Cc}/u;

/** Hands over each line without its timestamp and colours. One endless line costs no memory. */
export async function eachLine(
  chunks: AsyncIterable<string> | Iterable<string>,
  take: (line: string) => void,
): Promise<void> {
  let partial = "";

  for await (const chunk of chunks) {
    const pieces = chunk.split("\n");
    pieces[0] = partial + pieces[0];
    partial = (pieces.pop() ?? "").slice(0, LONGEST_LINE + 1);

    for (const piece of pieces) take(plain(piece));
  }
  if (partial) take(plain(partial));
}

function plain(raw: string): string {
  const line = shortened(raw).replace(TIMESTAMP, "");
  return UNPRINTABLE.test(line) ? stripAnsi(line) : line;
}

/** Cuts between words, because half a secret would no longer be recognised as one. */
function shortened(line: string): string {
  if (line.length <= LONGEST_LINE) return line;
  return `${line.slice(0, line.lastIndexOf(" ", LONGEST_LINE) + 1)}…`;
}
