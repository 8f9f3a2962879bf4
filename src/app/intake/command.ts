import { z } from "zod";
import { closestWord, isSlipOf } from "../../text/spelling.js";
import { parseBriefly, restFrom } from "./brief-parse.js";
import { withoutMailTrailer } from "./mail.js";
import { type Markdown, spanOf } from "./markdown.js";
import { visibleFrom } from "./visible.js";

/** Any other word after `/forge` is a typo, or begins a sentence. app/commands/ has what each does. */
export const COMMAND_NAMES = [
  "run",
  "plan",
  "revise",
  "fix",
  "update",
  "ask",
  "verify",
  "review",
  "approve",
  "reject",
  "answer",
  "stop",
  "retry",
  "status",
  "remember",
  "forget",
  "memory",
  "help",
] as const;
export type CommandName = (typeof COMMAND_NAMES)[number];

/** The stored form. */
export const commandSchema = z.union([
  z.object({ name: z.literal("unknown"), typed: z.string(), suggestion: z.string().optional() }),
  z.object({
    name: z.string(),
    text: z.string(),
    /** Nobody typed the name: a sentence stands for it, or a review that requests changes. */
    impliedBy: z.enum(["sentence", "review"]).optional(),
  }),
]);
export type Command = z.infer<typeof commandSchema>;

const PREFIX = /(?<=(?:^|\n) {0,3})\/forge[,:]?(?!\S)/gi;
const MAX_TYPED = 40;

/** Two words, or one in a script that has no spaces. */
const SENTENCE = /\S\s+\S|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

const STOP = "stop|cancel|abort|halt";
const HOLD = "wait|never ?mind|hold (?:off|on)|(?:don['’]?t|do not) (?:work|start|fix|implement)";
const PADDING =
  "(?:,? (?:it|this|that|the|one|issue|run|work|working|on|for|now|yet|please|thanks))*";

export const CALLS_OFF_WORDS = new RegExp(`\\b(?:${STOP}|${HOLD})\\b`, "i");

/** A reason may follow a stop. What follows "wait" is more likely advice. */
const CALLS_OFF = new RegExp(
  `^(?:(?:please|(?:can|could) you),? )*(?:(?:${STOP})${PADDING}(?:[,.!?:;](?:\\s|$)|[.!?]*$)|(?:${HOLD})${PADDING}[.!?]*$)`,
  "i",
);

/** The first `/forge` that starts a line of a top-level paragraph. */
export function readCommand(body: string | null): Command | undefined {
  if (!body || !/\/forge/i.test(body)) return undefined;

  // Anyone can write one, and who did is not yet known.
  const text = withoutMailTrailer(body);
  const rest =
    afterPrefix(parseBriefly(text)) ??
    afterPrefix(parseBriefly(restFrom(text, /^\/forge[,:]?(?!\S)/i)));

  return rest === undefined ? undefined : commandFrom(rest);
}

/** What the words after `/forge` ask for. */
export function commandFrom(rest: string): Command {
  const [taken = "", word = ""] = /^[^\S\n]*(\S*)/.exec(rest) ?? [];
  const text = rest.slice(taken.length).trim();
  const typed = [...word]
    .slice(0, MAX_TYPED)
    .join("")
    .replace(/(?<=.)[.,:;!?]+$/, "");

  const name = typed.toLowerCase();
  if (isCommandName(name)) return { name, text };

  // Taken as a task, these would do the opposite of what they say.
  if (CALLS_OFF.test(rest.trim())) return { name: "stop", text: "" };

  // Many verbs are near a command's name, as "improve" is, so a sentence needs a closer miss.
  const suggestion = closestWord(typed, COMMAND_NAMES);
  const isSlip = suggestion && isSlipOf(typed, suggestion);
  const words = rest.trim();
  if (!isSlip && SENTENCE.test(words)) return sentence(words);

  if (!typed) return { name: "help", text };
  return suggestion ? { name: "unknown", typed, suggestion } : { name: "unknown", typed };
}

/** On an issue, a revise starts the work. */
export function sentence(text: string): Command {
  return { name: "revise", text, impliedBy: "sentence" };
}

export function isCommandName(word: string): boolean {
  return COMMAND_NAMES.some((name) => name === word);
}

function afterPrefix(markdown: Markdown): string | undefined {
  const [first] = matchesInProse(markdown, PREFIX);
  return first && visibleFrom(markdown, first.index + first[0].length);
}

/** The matches that begin in a top-level paragraph's own text: in no quote, code or link. */
export function matchesInProse({ source, tree }: Markdown, pattern: RegExp): RegExpExecArray[] {
  const prose = tree.children
    .flatMap((block) => (block.type === "paragraph" ? block.children : []))
    .filter((node) => node.type === "text")
    .map(spanOf);

  // Both lists are in the order of the text, so one pass over each is enough.
  let next = 0;
  return [...source.matchAll(pattern)].filter(({ index }) => {
    while ((prose[next]?.end ?? Number.POSITIVE_INFINITY) <= index) next++;
    return (prose[next]?.start ?? Number.POSITIVE_INFINITY) <= index;
  });
}
