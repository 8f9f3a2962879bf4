import { splitLines } from "../../../text/text-file.js";
import { clip } from "../../../text/truncate.js";
import { MAX_MATCHES, type Match, searchText } from "./text-match.js";

const MAX_SHOWN_LINES = 40;
const MAX_SHOWN_WIDTH = 400;
const LINE_NUMBER_PREFIX = /^ *\d+(?:\t|$)/;

export function explainAmbiguity(matches: Match[]): string {
  const count = matches.length < MAX_MATCHES ? matches.length : `${MAX_MATCHES} or more`;
  const lines = [...new Set(matches.map((match) => match.line))];
  return (
    `old_text matches ${count} places, at line${lines.length > 1 ? "s" : ""} ${lines.join(", ")}. ` +
    "Include more of the surrounding text, so that it matches only one. For every exact match, set replace_all."
  );
}

/** Says what the model can do about an `oldText` that is not in `text`. */
export function explainMiss(text: string, oldText: string, newText: string): string {
  const parts = ["old_text was not found in the file."];

  const oldLines = splitLines(oldText);
  if (oldText.includes("\t") && oldLines.every((line) => LINE_NUMBER_PREFIX.test(line))) {
    parts.push(
      "Its lines start with read_file's line numbers, which are not part of the file. " +
        "Remove each number and the tab after it, from new_text too.",
    );
  }

  // Several matches mean that the new text is merely common, like a closing brace.
  const [present, another] = newText.trim() === "" ? [] : searchText(text, newText).matches;
  if (present && !another) {
    parts.push(`new_text is already there, at line ${present.line}: the edit may have been made.`);
  }

  const closest = closestLines(splitLines(text), oldLines);
  parts.push(
    closest === undefined
      ? "Read the file again and copy the text exactly."
      : `Copy the text exactly, without line numbers. The closest lines are:\n${closest}`,
  );
  return parts.join(" ");
}

/** The run of lines that shares the most words with the query. Rare words weigh more. */
function closestLines(lines: string[], query: string[]): string | undefined {
  const wanted = new Set(query.flatMap(wordsOf));
  const shared = lines.map((line) => wordsOf(line).filter((word) => wanted.has(word)));
  const frequency = new Map<string, number>();
  for (const word of shared.flat()) frequency.set(word, (frequency.get(word) ?? 0) + 1);

  // Whole numbers, so that the running sum does not drift.
  const weightOf = (word: string): number => Math.ceil(1000 / (frequency.get(word) ?? 1));
  const scores = shared.map((words) => words.reduce((sum, word) => sum + weightOf(word), 0));

  let best = { score: 0, end: 0 };
  let score = 0;
  for (const [index, entering] of scores.entries()) {
    score += entering - (scores[index - query.length] ?? 0);
    if (score > best.score) best = { score, end: index + 1 };
  }
  if (best.score === 0) return undefined;

  const start = Math.max(0, best.end - query.length - 1);
  return lines
    .slice(start, Math.min(best.end + 2, start + MAX_SHOWN_LINES))
    .map((line, index) => `${start + index + 1}\t${clip(line, MAX_SHOWN_WIDTH)}`)
    .join("\n");
}

function wordsOf(line: string): string[] {
  return [...new Set(line.toLowerCase().match(/[\w\u00c0-\uffff]+/g))];
}
