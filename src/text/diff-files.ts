// A readable git diff, file by file: how it is cut for storing, and how that is read back.

const FILE_START = "diff --git ";
const BEFORE_EACH_FILE = /(?<=^|\n)(?=diff --git )/;

/** Like git's own remarks, it begins with a backslash, which no line of a file's does in a diff. */
const CUT_LINE = /^\\ Cut here: (\d+) added and (\d+) removed lines are not shown\.$/;

/** What `keepEnds` leaves, with which release 0.1 cut a diff as a whole. */
const GAP_LINE = /^\[… \d+ characters omitted …\]$/;

/** Left out, since a file's heading says the same. A new file's or a changed mode's line stays. */
const PLUMBING = /^(?:index |--- |\+\+\+ )/;

export interface DiffFile {
  path: string;
  lines: string[];
  /** Of the whole change, shown or not. Absent if the cut did not keep them. */
  size?: { added: number; removed: number };
  isCut: boolean;
}

export interface DiffFiles {
  files: DiffFile[];
  /** The middle of the whole text is missing, and whole files may be missing with it. */
  hasGap: boolean;
}

/**
 * About `room` characters. Every file keeps its heading and its start: the short ones stay whole,
 * and the long ones share what is left.
 */
export function cutDiff(diff: string, room: number): string {
  if (diff.length <= room) return diff;

  const files = diff.split(BEFORE_EACH_FILE);
  const share = fairShare(
    files.map(({ length }) => length),
    room,
  );
  return files.map((file) => (file.length <= share ? file : cutFile(file, share))).join("");
}

export function readDiff(diff: string): DiffFiles {
  const files = diff.split(BEFORE_EACH_FILE).filter((text) => text.startsWith(FILE_START));

  return {
    files: files.map(readFile),
    hasGap: diff.split("\n").some((line) => GAP_LINE.test(line)),
  };
}

function fairShare(lengths: readonly number[], room: number): number {
  let left = room;

  for (const [at, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - at));
    if (length > share) return share;
    left -= length;
  }
  return room;
}

function cutFile(text: string, room: number): string {
  const body = text.indexOf("\n@@");
  if (body < 0) return text;

  const end = Math.max(body, text.lastIndexOf("\n", room)) + 1;
  const { added, removed } = sizeOf(text.slice(end).split("\n"));
  if (added + removed === 0) return text;

  return `${text.slice(0, end)}\\ Cut here: ${added} added and ${removed} removed lines are not shown.\n`;
}

function readFile(text: string): DiffFile {
  const [first = "", ...rest] = text.replace(/\n$/, "").split("\n");
  const path = pathOf(first);
  const firstHunk = rest.findIndex((line) => line.startsWith("@@"));
  const lines = rest.filter(
    (line, at) => (firstHunk >= 0 && at > firstHunk) || !PLUMBING.test(line),
  );

  // What follows a gap may be the end of any later file.
  const gap = lines.findIndex((line) => GAP_LINE.test(line));
  if (gap >= 0) return { path, lines: lines.slice(0, gap), isCut: true };

  const { added, removed } = sizeOf(lines);
  const [cut, moreAdded = 0, moreRemoved = 0] = CUT_LINE.exec(lines.at(-1) ?? "") ?? [];
  const size = { added: added + Number(moreAdded), removed: removed + Number(moreRemoved) };
  return { path, lines, size, isCut: cut !== undefined };
}

function sizeOf(lines: readonly string[]): { added: number; removed: number } {
  const having = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  return { added: having("+"), removed: having("-") };
}

/** With renames off, the line names one path twice, so its second half is the path. */
function pathOf(header: string): string {
  const both = header.slice(FILE_START.length);
  return both.slice((both.length + 1) / 2).replace(/^("?)b\//, "$1");
}
