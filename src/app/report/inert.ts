import { stripVTControlCharacters } from "node:util";
import { codeSpan, longestBackticks } from "../../text/words.js";

// Text from a model or a user, made safe for GitHub Markdown. Nothing in the result notifies,
// closes, links in disguise, loads an image, forges a marker or gives Forge a command.
//
// Escapes satisfy a Markdown reader. But a pull request's body can become a commit message, and
// bots scan raw text, so what would act there is also broken by a zero-width space, even in code.

const BREAK = "\u200B";

/** Matches end where the break goes. */
const ACTS_IN_RAW_TEXT = [
  /(?<!\S)@(?=\w)/g,
  /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?=[:\s]*(?:[\w./-]{0,200}#\d|GH-\d|https?:))/gi,
  /\[(?=(?:skip|no)[ -](?:ci|actions)\]|(?:ci|actions)[ -]skip\])/gi,
  /\bskip-checks(?=:)/gi,
  /<(?=!--)/g,
  /!(?=\[[^\n]{0,500}?\]\()/g,
  /(?<!\S)\/(?=forge\b)/gi,
];

const FENCE = /^([ \t]*(?:(?:[-+*]|\d{1,9}[.)]) +)?)(`{3,}(?=[^`]*$)|~{3,})[ \t]*(\S*)/;
const CONTAINERS = /^(?:[ \t]{0,12}(?:>|[-+*](?= )|\d{1,9}[.)](?= ))){0,6}[ \t]*/;
const CODE_OR_ISSUE_URL =
  /(?<!`)(`{1,3})(?!`)(.*?[^`])\1(?!`)|(?:https?:\/\/|www\.)[\w./:-]{1,200}\/(?:issues|pull|discussions)\/\d+(?:[\w/#?=&-]*)/gi;
const LINK = /!?\[([^[\]]*)\]\(([^\s()]+)(?: "[^"]*")?\)/g;

/** GitHub draws or applies fences in these languages, instead of showing them. */
const ACTIVE_LANGUAGE = /^(mermaid|math|geojson|topojson|stl|suggestion)$/i;

/** Keeps paragraphs, lists, quotes, tables, emphasis and code. Put a blank line before and after it. */
export function inertBlock(text: string): string {
  const lines = printable(text).split("\n");
  const output: string[] = [];

  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    const [, indent = "", fence, language] = FENCE.exec(line) ?? [];
    if (!fence && startsTable(line, lines[at + 1] ?? "")) {
      const end = lines.findIndex((row, index) => index > at && !isTableRow(row));
      const rows = lines.slice(at, end < 0 ? undefined : end);
      output.push("", ...inertTable(rows), "");
      at += rows.length - 1;
      continue;
    }
    if (!fence) {
      output.push(blockLine(line));
      continue;
    }

    // At the margin a fence is always a fence, whatever list or quote came before it.
    const body: string[] = [];
    const margin = new RegExp(`^[ \\t]{0,${indent.length}}`);
    while (++at < lines.length && !closes(fence, lines[at] ?? "")) {
      body.push((lines[at] ?? "").replace(margin, ""));
    }
    output.push(fenced(body.join("\n"), language));
  }
  return defuse(
    output
      .join("\n")
      .replace(/^[ \t\n]+/, "")
      .trimEnd(),
  );
}

/** One line that keeps emphasis and code. It is safe at the start of a line and in a table cell. */
export function inertLine(text: string): string {
  const line = oneLine(text).replace(/ {2,}/g, " ").trim();

  // No spelling of a pipe in code is right both inside and outside a table.
  return defuse(withoutBlockMarker(inline(line, (content) => !content.includes("|"))));
}

/** Inline code. In a table, use `codeCell`. */
export function code(text: string): string {
  return defuse(codeSpan(oneLine(text) || " "));
}

export function codeCell(text: string): string {
  return code(text).replaceAll("\\|", `\\${BREAK}|`).replaceAll("|", "\\|");
}

/** A code block that its content cannot close. It must start at the margin. */
export function fenced(text: string, language = ""): string {
  const content = defuse(printable(text)).replace(/\n$/, "");
  const fence = "`".repeat(Math.max(longestBackticks(content) + 1, 3));
  const info = /^[\w+.-]{1,30}$/.test(language) && !ACTIVE_LANGUAGE.test(language) ? language : "";

  return `${fence}${info}\n${content}\n${fence}`;
}

function cellsOf(row: string): string[] {
  return row
    .trim()
    .replace(/^\||(?<!\\)\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.replaceAll("\\|", "|").trim());
}

function isTableRow(line: string): boolean {
  return line.includes("|") && !FENCE.test(line);
}

function startsTable(header: string, rule: string): boolean {
  if (!isTableRow(header) || !isTableRow(rule)) return false;

  const marks = cellsOf(rule);
  return marks.length === cellsOf(header).length && marks.every((mark) => /^:?-+:?$/.test(mark));
}

/** Cells beyond the header's would be dropped by GitHub, so they join the last. */
function inertTable([header = "", rule = "", ...body]: readonly string[]): string[] {
  const marks = cellsOf(rule);
  const row = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;
  const inertRow = (text: string): string => {
    const cells = cellsOf(text);
    const last = cells.splice(marks.length - 1).join(" | ");
    return row([...cells, last].map(inertLine));
  };

  return [inertRow(header), row(marks), ...body.map(inertRow)];
}

function closes(fence: string, line: string): boolean {
  const mark = line.trim();
  return mark.startsWith(fence) && /^(`+|~+)$/.test(mark);
}

function blockLine(line: string): string {
  const containers = CONTAINERS.exec(line)?.[0] ?? "";
  const rest = line.slice(containers.length).trimEnd();

  // A rule under a line would make that line a heading.
  if (/^[-=\s]*$/.test(line)) return "";

  const heading = /^#{1,6}\s+(.+)/.exec(rest)?.[1];
  const content = inline(heading ? `**${heading.replaceAll("**", "")}**` : rest, () => true);
  return content ? containers + withoutBlockMarker(content) : containers.replace(/[^>]/g, "");
}

function withoutBlockMarker(line: string): string {
  return line
    .replace(/^(?=[#>=]|[-+*](?:\s|$)|:?-[-:\s]*$|[*_][*_\s]*$)/, "\\")
    .replace(/^(\d+)(?=[.)](?:\s|$))/, "$1\\");
}

/** Code spans stay code, and the address of an issue becomes code, where it refers to nothing. */
function inline(text: string, mayBeCode: (content: string) => boolean): string {
  let output = "";
  let done = 0;

  for (const match of text.matchAll(CODE_OR_ISSUE_URL)) {
    const content = match[2]?.replace(/^ (.+) $/, "$1") ?? match[0];
    const before = prose(text.slice(done, match.index));

    // A bare URL or another span would swallow the opening backtick.
    const touches = before ? endsInUrl(before) : done > 0;
    output += before + (touches ? " " : "") + (mayBeCode(content) ? code(content) : apart(content));
    done = match.index + match[0].length;
  }
  return output + prose(text.slice(done));
}

/** Prose that cannot join the text beside it to make something new. */
function apart(text: string): string {
  const escaped = prose(text);
  return BREAK + escaped + (endsInUrl(escaped) ? " " : BREAK);
}

function endsInUrl(text: string): boolean {
  return /:\/\/|www\./i.test(text.slice(text.lastIndexOf(" ") + 1));
}

/** Only `*` and `_` keep their meaning. A link is spelt out, so that its address shows. */
function prose(text: string): string {
  return text
    .replace(LINK, (_, label: string, url: string) =>
      label && label !== url ? `${label} (${url})` : url,
    )
    .replace(/\\(?![*_\p{L}\p{N}])|[`[|]|~(?=~)|\$(?!\d)/gu, "\\$&")
    .replace(/&(?=#?\w+;)/g, "&amp;")
    .replaceAll("<", "&lt;")
    .replace(/(?<![a-z\d])@(?=\S)|#(?=\d)|\bGH-(?=\d)|(?<=_)GH-(?=\d)/gi, `$&${BREAK}`)
    .replace(/\/(?:issues|pull|discussions)\/(?=\d)/gi, `$&${BREAK}`);
}

function defuse(text: string): string {
  return ACTS_IN_RAW_TEXT.reduce((safe, pattern) => safe.replace(pattern, `$&${BREAK}`), text);
}

function oneLine(text: string): string {
  return printable(text).replace(/[\n\t]+/g, " ");
}

/**
 * Without terminal colours, control characters, or marks that reorder or hide text. A long run of
 * backticks is broken, because GitHub's parser counts at most 80 around a span, and 255 in a fence.
 */
function printable(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?|[\u2028\u2029]/g, "\n")
    .replace(/(?![\t\n])[\p{Cc}\p{Bidi_Control}\p{Surrogate}\uFEFF\u{E0000}-\u{E007F}]/gu, "")
    .replace(/`{32}(?=`)/g, `$&${BREAK}`);
}
