import {
  CONVENTIONAL_TYPES,
  isConventional,
  typeOf,
} from "../../project/house-rules/conventional.js";
import type { HouseRules } from "../../project/house-rules/house-rules.js";
import { createRedactor } from "../../text/redact.js";
import { clip, stripAnsi } from "../../text/truncate.js";

const MAX_MESSAGE = 10_000;
const MAX_TITLE = 200;

const INVISIBLE = /[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]/g;
const SKIP_CI =
  / ?(?:\[(?:(?:skip|no)[ _-](?:ci|actions)|(?:ci|actions)[ _-]skip)\]|\*{3}NO_CI\*{3}) ?/gi;
/** Trailers that speak for a person or steer CI. */
const RESERVED_TRAILER =
  /^\s*(?:(?:co-authored|signed-off|reviewed|acked|tested|approved)-by|on-behalf-of|skip-checks)\s*:/i;
const CLOSING_KEYWORD =
  /\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?)\b([\s:]*)(?=(?:[\w.-]{1,100}\/[\w.-]{1,100})?#\d|GH-\d|https?:\/\/\S{1,300}?\/(?:issues|pull)\/\d)/gi;
const CODE_URL_OR_MENTION = /`[^`]+`|https?:\/\/[^\s`]+|(?<![a-z\d@])@+[a-z\d][\w/-]*/gi;

export type MessageResult = { ok: true; message: string } | { ok: false; message: string };

/** The message as it may be committed, or what is wrong with it. */
export function prepareMessage(message: string, rules: HouseRules): MessageResult {
  const cleaned = cleanMessage(message);
  if (cleaned === "") {
    return { ok: false, message: "The commit message is empty. Say what changed, and why." };
  }

  if (rules.conventionRequired && !followsConvention(subjectOf(cleaned), rules)) {
    return { ok: false, message: explainConvention(rules) };
  }
  return { ok: true, message: cleaned };
}

/**
 * Makes a model's message plain text to GitHub: it skips no CI, closes no issue, notifies nobody
 * and speaks for nobody. Each step follows those whose removals could assemble what it looks for.
 */
export function cleanMessage(message: string): string {
  const visible = stripAnsi(message.replace(/\r\n?/g, "\n")).replace(INVISIBLE, "");

  const text = clip(createRedactor([]).redact(visible), MAX_MESSAGE)
    .split("\n")
    .map((line) => stripSkipDirectives(defuseMentions(line)).trimEnd())
    .filter((line) => !RESERVED_TRAILER.test(line))
    .join("\n")
    .replace(CLOSING_KEYWORD, (_, keyword: string, gap: string) => `${keyword}${gap || " "}issue `)
    .replace(/\n{3,}/g, "\n\n")
    .trim();

  // Git takes everything up to the first blank line as the subject.
  return text.replace(/\n+/, "\n\n");
}

/** `commitMessages` are oldest first. A squash merge makes the title a commit's subject. */
export function pullRequestTitle(commitMessages: readonly string[], goal: string): string {
  const first = subjectOf(cleanMessage(commitMessages[0] ?? ""));
  const usesSubject = first !== "" && (commitMessages.length === 1 || isConventional(first));
  const title = usesSubject ? first : cleanMessage(goal.replace(/\s+/g, " "));
  return clip(title || first || "Changes by Forge", MAX_TITLE);
}

function subjectOf(message: string): string {
  return message.split("\n", 1)[0] ?? "";
}

function stripSkipDirectives(line: string): string {
  const stripped = line.replace(SKIP_CI, " ");
  return stripped === line ? line : stripSkipDirectives(stripped);
}

/** `@name` loses its sign. `@scope/package` cannot be told from a team, so it becomes code. */
function defuseMentions(line: string): string {
  // A stray backtick would pair up with the wrong partner, and leave a mention outside its span.
  const balanced = line.split("`").length % 2 === 1 && !line.includes("``");
  if (!balanced) return line.replace(/(?<![a-z\d@])@+(?=[a-z\d])/gi, "");

  return line.replace(CODE_URL_OR_MENTION, (found) => {
    if (!found.startsWith("@")) return found;

    const name = found.replace(/^@+/, "");
    return /\/\w/.test(name) ? `\`@${name}\`` : name;
  });
}

/** A type of the repository's own counts when its history shows it. */
function followsConvention(subject: string, rules: HouseRules): boolean {
  const type = typeOf(subject);
  const seen = type !== undefined && rules.exampleSubjects.some((other) => typeOf(other) === type);
  return seen || isConventional(subject);
}

function explainConvention({ exampleSubjects }: HouseRules): string {
  const form =
    'This repository uses conventional commits. Write the subject as "type(scope): description", ' +
    `where the scope is optional and the type is one of ${CONVENTIONAL_TYPES.join(", ")}.`;
  if (exampleSubjects.length === 0) return form;

  const examples = exampleSubjects.slice(0, 3).map((subject) => `  ${subject}`);
  return [`${form} From its history:`, ...examples].join("\n");
}
