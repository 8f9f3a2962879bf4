// Product code that a change takes away. No test need notice, if none covers it.
import { type Export, exportsOf } from "../../ecosystems/exports.js";
import { isSourcePath } from "../../ecosystems/file-kinds.js";
import { decodeText } from "../../text/decode.js";
import { count, listSome } from "../../text/words.js";
import type { History } from "../../workspace/workspace.js";
import { type ChangedFile, quote, without } from "./finding.js";
import { offThread } from "./thread.js";

export interface Removal {
  kind: "removed_export" | "elided_code";
  path: string;
  /** In the new text, or in the old one for something that is gone. */
  line: number;
  /** One sentence. It quotes the repository, so it is untrusted text. */
  message: string;
}

const MOST_NAMES = 30;
const COMMENT = /(?:^|[\s{])(?:\/\/|#|\/\*|--)/;
/** How a model says that it left out what it did not care to repeat. */
const ELISION =
  /\bunchanged\b|\b(?:rest of|remaining|existing|other) (?:the )?(?:\w+ )?(?:code|file|functions|methods|implementation)\b|\b(?:same )?as before\b|\bfor brevity\b|^\W*(?:\.\.\.|…)\W*$/i;

/** Between two commits or trees. */
export async function removalsBetween(
  history: Pick<History, "changes" | "readFiles">,
  base: string,
  head: string,
): Promise<Removal[]> {
  const changes = (await history.changes(base, head)).filter(
    ({ path, binary }) => !binary && isSourcePath(path),
  );
  const paths = changes.map(({ path }) => path);
  const [were, are] = [await history.readFiles(base, paths), await history.readFiles(head, paths)];
  const files: ChangedFile[] = [];

  for (const { path, status } of changes) {
    const [before, after] = [were.get(path), are.get(path)];
    if (!after && status !== "deleted") continue;

    files.push({ path, before: before && decodeText(before), after: after && decodeText(after) });
  }
  return offThread(import.meta.url, findRemovals, files);
}

/** An export that another of the files gains has moved, and is not removed. */
export async function findRemovals(files: ChangedFile[]): Promise<Removal[]> {
  const sources = files.filter(({ path }) => isSourcePath(path));
  const changes = [];
  for (const file of sources) changes.push({ path: file.path, ...(await exportChanges(file)) });

  const arrived = new Set(changes.flatMap(({ gained }) => gained.map(({ name }) => name)));
  const removed = changes.flatMap(({ path, lost }) =>
    removal(
      path,
      lost.filter(({ name }) => !arrived.has(name)),
    ),
  );

  return [...removed, ...sources.flatMap(elision)];
}

async function exportChanges({
  path,
  before = "",
  after = "",
}: ChangedFile): Promise<Record<"lost" | "gained", Export[]>> {
  const [old, current] = [await exportsOf(path, before), await exportsOf(path, after)];
  if (!old || !current) return { lost: [], gained: [] };

  const missingFrom = (others: Export[], exports: Export[]): Export[] => {
    const names = new Set(others.map(fullName));
    return exports.filter((each) => !names.has(fullName(each)));
  };

  // A name that is now passed on is defined elsewhere, and so are its members.
  const isPassedOn = ({ name, owner = name }: Export): boolean =>
    current.passedOn.has(owner) || (current.passedOn.has("*") && !old.passedOn.has("*"));

  return {
    lost: missingFrom(current.offered, old.offered).filter((each) => !isPassedOn(each)),
    gained: missingFrom(old.offered, current.offered),
  };
}

function fullName({ name, owner }: Export): string {
  return owner ? `${owner}.${name}` : name;
}

function removal(path: string, lost: Export[]): Removal[] {
  // The members of a class that is gone go without saying.
  const whole = new Set(lost.map(({ name }) => name));
  const named = lost.filter(({ owner }) => !owner || !whole.has(owner));
  const names = [...new Set(named.map(fullName))];
  if (!named[0]) return [];

  const message = `${path} loses ${count(names.length, "export")}: ${listSome(names, MOST_NAMES)}.`;
  return [{ kind: "removed_export", path, line: named[0].line, message }];
}

/** A new comment that stands for code, in a file that has less code than it had. */
function elision({ path, before, after }: ChangedFile): Removal[] {
  if (before === undefined || after === undefined) return [];

  const [old, current] = [linesOf(before), linesOf(after)];
  const size = (lines: typeof old): number => lines.reduce((sum, { code }) => sum + code.length, 0);
  const found = without(current, old, ({ comment }) => comment).find(({ comment }) =>
    ELISION.test(comment.slice(0, 300)),
  );
  if (!found || size(current) >= size(old)) return [];

  const message = `${path} has less code than before, and the new comment ${quote(found.comment)}.`;
  return [{ kind: "elided_code", path, line: found.line, message }];
}

function linesOf(text: string): { line: number; code: string; comment: string }[] {
  return text.split("\n").map((written, index) => {
    const start = written.search(COMMENT);
    const [code, comment] =
      start < 0 ? [written, ""] : [written.slice(0, start), written.slice(start)];

    return { line: index + 1, code: code.replace(/\s+/g, ""), comment: comment.trim() };
  });
}
