// Divides a memory file into items and their fields. No line of an item is dropped in silence.
import { UserError } from "../domain/errors.js";
import { stripAnsi } from "../text/truncate.js";

export const FIELDS = [
  "id",
  "kind",
  "paths",
  "from",
  "date",
  "source",
  "forbid",
  "before",
  "after",
];

const ITEM = /^(\s*)(?:[-*+•]|\d{1,3}[.)])\s+(\S.*)$/;
/** A name may be bold, with its colon inside or outside. */
const FIELD = /^\s*([-*+•]\s+)?(?:\*\*)?([A-Za-z ]+)(?::\*\*(?=\s)|\*\*:|:)(.*)$/;
const FENCE = /^(?:```|~~~)/;
/** A heading, a quote or a rule. Any other line directly below an item goes on with it. */
const NEW_BLOCK = /^(?:#{1,6}\s|>|([-*_=]) ?(?:\1 ?){2,}$|[-*+•]\s*$)/;
/** Code is matched only to be stepped over. A comment spans lines if it begins or ends its first. */
const COMMENT =
  /(`+)[^\n]*?\1|\\<!--|^[ \t]*(?:[-*+•][ \t]+)?<!--[\s\S]*?(?:-->|(?![\s\S]))|<!--[ \t]*\n[\s\S]*?-->|<!--.*?-->/gm;
/** Stands for a line that held nothing but a comment. */
const COMMENTED = "\0";

export interface Entry {
  line: number;
  indent: number;
  text: string;
  fields: [name: string, value: string][];
}

interface File {
  name: string;
  text: string;
}

export function entriesOf(file: File): Entry[] {
  const rows = rowsOf(file);
  const entries: Entry[] = [];
  let open: Entry | undefined;
  let fenced = false;
  let afterBlank = false;

  for (const [index, row] of rows.entries()) {
    if (row === COMMENTED) continue;
    if (FENCE.test(row)) fenced = !fenced;

    const [, margin = "", text] = ITEM.exec(row) ?? [];
    const field = fieldIn(row);

    if (fenced || FENCE.test(row) || NEW_BLOCK.test(row)) open = undefined;
    else if (text !== undefined && margin.length <= (open?.indent ?? margin.length)) {
      if (open && field?.[0] === "forbid" && field[1].startsWith("`")) {
        throw faultAt(file, index, "Indent this line, so that it belongs to the lesson above.");
      }
      open = { line: index + 1, indent: margin.length, text, fields: [] };
      entries.push(open);
    } else if (field && open) open.fields.push(field);
    else if (afterBlank && /^\S/.test(row)) open = undefined;
    else if (open && row.trim() && !goOn(open, row)) {
      throw faultAt(file, index, 'This is no field. Write "  - Name: value" on one line.');
    }
    afterBlank = row.trim() === "";
  }

  if (entries.length === 0 && rows.some((row) => row !== COMMENTED && /^[^#\s]/.test(row))) {
    throw new UserError(`${file.name} has no lessons. Begin each with "- ", outside code blocks.`);
  }
  return entries;
}

/** Without a dash, only a known name makes a field: a wrapped sentence may hold a colon. */
function fieldIn(row: string): Entry["fields"][number] | undefined {
  const [, dash, given = "", value = ""] = FIELD.exec(row) ?? [];
  const name = given.trim().toLowerCase();
  return name && (dash || FIELDS.includes(name)) ? [name, value.trim()] : undefined;
}

/** Adds a wrapped line to the sentence or to the list of paths. No other field can be wrapped. */
function goOn(entry: Entry, row: string): boolean {
  const last = entry.fields.at(-1);

  if (!last) entry.text += ` ${row}`;
  else if (last[0] === "paths" && (last[1] === "" || last[1].endsWith(",") || ITEM.test(row))) {
    last[1] = last[1].replace(/,$/, "");
    entry.fields.push(["paths", ITEM.exec(row)?.[2] ?? row.trim()]);
  } else return false;
  return true;
}

/** The file's lines, without its HTML comments. */
function rowsOf(file: File): string[] {
  const text = stripAnsi(file.text).replaceAll("\r\n", "\n");

  const shown = text.replace(COMMENT, (match: string, ticks: string | undefined, at: number) => {
    if (ticks || match.startsWith("\\")) return match;
    if (match.endsWith("-->")) return match.replace(/^.*$/gm, COMMENTED);

    const index = text.slice(0, at).split("\n").length - 1;
    throw faultAt(file, index, 'This comment is never closed. End it with "-->".');
  });

  return shown.split("\n").map((row) => {
    const rest = row.replaceAll(COMMENTED, "");
    return rest !== row && rest.trim() === "" ? COMMENTED : rest;
  });
}

function faultAt({ name }: File, index: number, message: string): UserError {
  return new UserError(`${name}, line ${index + 1}: ${message}`);
}
