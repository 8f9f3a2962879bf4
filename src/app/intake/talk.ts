// What a comment with no command means for Forge. Most mean nothing: people talk to each other.
import { parseBriefly } from "./brief-parse.js";
import {
  type Command,
  commandFrom,
  isCommandName,
  matchesInProse,
  readCommand,
  sentence,
} from "./command.js";
import { withoutMailTrailer } from "./mail.js";
import type { Markdown } from "./markdown.js";
import { visibleFrom } from "./visible.js";

export type Talk =
  /** It speaks to Forge, by name. */
  | { kind: "request"; command: Command }
  /** It has a command where none counts, such as in the middle of a line. */
  | { kind: "misplaced"; name: string }
  /** It names Forge, and asks for nothing that is clear. */
  | { kind: "named"; text: string }
  | { kind: "plain"; text: string };

const THANKS =
  "thanks?|thank you|thx|ty|cheers|(?:nice|great|good|awesome|excellent) (?:work|job|one|catch)|well done|🎉|❤️|🙏";
const ASSENT =
  "lgtm|sgtm|(?:looks|sounds|seems|all) (?:good|great|fine|right|ok|okay|reasonable)|go ahead|go for it|go on|go|" +
  "carry on|continue|proceed|ship it|do it|make it so|approved?|agreed?|yes|yep|yeah|sure|ok|okay|" +
  "fine|good|great|nice|perfect|👍|✅|🚀|\\+1|shipit|thumbsup";
const FILLER =
  "please|to me|by me|with|so much|a lot|now|then|and|i|it|is|s|this|that|the|plan|diff|let";
const SMALL_TALK = new RegExp(
  `(?<![\\p{L}\\d])(?:${THANKS}|${ASSENT}|${FILLER})(?![\\p{L}\\d])`,
  "giu",
);
const AGREES = new RegExp(`(?<![\\p{L}\\d])(?:${ASSENT})(?![\\p{L}\\d])`, "iu");
const SAYS_YES =
  /\b(?:lgtm|sgtm|(?:looks|sounds) (?:good|great|fine|right)|go ahead|go for it|ship it|proceed|approved?)\b|^\W*(?:yes|ok|okay)\b/i;

const SAYS_NO =
  /^\W*(?:no|nope|nah|not (?:like|quite|this|that)|(?:please )?(?:don['’]?t|do not)|reject(?:ed)?)\b|^\s*(?:👎|:?-1\b)|\binstead\b|\b(?:looks|is|seems) wrong\b/i;

const GREETING = /(?:^|[.!?]\s)\s*(?:(?:hey|hi|hello|ok|okay|so|now|also|and)\b[\s,!]*)*$/i;
const ASKS = /\b(?:please|pls|(?:can|could|would|will) you)\b/i;

/** The name is the subject of a statement, or the object of a verb. */
const AS_SUBJECT =
  /^(?:['’]s\b| +(?:(?:is|was|has|had|does|did|can|could|will|would|should)(?:n['’]t)?|seems|already|(?!embed|\w*eed)\w{3,}ed)\b(?! (?:you|u|we)\b)[^?]*$)/i;
const AS_OBJECT =
  /\b(?:let|ask(?:ed)?|tell|told|want|have|get|by|with|to|for|of|from|if|what|why) +$/i;

/** After a mention, any other command's name is just a verb: "fix this", "stop using var". */
const TAKES_WORDS = ["ask", "answer", "revise", "plan"];
const SPELT_OUT =
  /^(?:review|verify|update) (?:this|it|(?:this|the) (?:pr|pull request|branch))[.!?]*$/i;

export function readTalk(body: string, slug: string): Talk {
  const markdown = parseBriefly(withoutMailTrailer(body));
  const text = visibleFrom(markdown, 0)?.trim() ?? "";

  const name = slug.replace(/[^\w-]/g, "\\$&");
  const mention = new RegExp(`(?<![\\w/@.-])@${name}(?:\\[bot\\])?(?![\\w/-]|\\.\\w)[,:]?`, "gi");
  const mentions = matchesInProse(markdown, mention);
  const words = text.replace(mention, "").trim();

  const spoken = mentions.find((it) => speaksTo(markdown, it));
  if (spoken && words) {
    const after = visibleFrom(markdown, spoken.index + spoken[0].length) ?? "";
    return { kind: "request", command: commandAfterMention(after.trim()) ?? sentence(words) };
  }

  const misplaced = misplacedCommand(markdown, text);
  if (misplaced) return { kind: "misplaced", name: misplaced };

  const opensItem =
    /^(?:[-*+]|\d+\.|#+) +@/.test(text) && text.search(mention) === text.indexOf("@");
  const isNamed = (mentions.length > 0 || opensItem) && (!words || !isSmallTalk(words));
  return { kind: isNamed ? "named" : "plain", text: words };
}

/** The command that a comment gives, after `/forge` or after the App's name. */
export function commandIn(body: string, slug: string): Command | undefined {
  const typed = readCommand(body);
  if (typed || !body.includes("@")) return typed;

  const talk = readTalk(body, slug);
  return talk.kind === "request" ? talk.command : undefined;
}

/** The name opens a sentence, stands apart at the end of one, or is in a line that asks. */
function speaksTo({ source }: Markdown, { index, 0: mention }: RegExpExecArray): boolean {
  const before = source.slice(source.lastIndexOf("\n", index) + 1, index).slice(-200);
  const [after = ""] = source.slice(index + mention.length).split("\n", 1);
  const isSubject = !/[,:]$/.test(mention) && AS_SUBJECT.test(after.slice(0, 500));
  if (isSubject || AS_OBJECT.test(before)) return false;

  const endsIt = /,\s*$/.test(before) && /^[\s.!?]*$/.test(after);
  const isToOther = /^\s*@\w/.test(before);
  return GREETING.test(before) || endsIt || (!isToOther && ASKS.test(before + after));
}

function commandAfterMention(after: string): Command | undefined {
  const rest = after.replace(/^\/forge\s+|^please,?\s+|,?\s+(?:please|now)\W*$/gi, "");
  const command = commandFrom(rest.replace(/^stop\b/i, "please stop"));
  if (!rest || /^(?:fix|approve)\W*$/i.test(rest)) return undefined;

  if ("typed" in command) return command.suggestion && !/\s/.test(rest) ? command : undefined;
  if (command.impliedBy) return undefined;

  if (SPELT_OUT.test(rest)) return { name: command.name, text: "" };

  const isMeant = !command.text || TAKES_WORDS.includes(command.name) || after.startsWith("/");
  return isMeant && command.name !== "approve" ? command : undefined;
}

/** In a sentence, a list or a heading, or in backticks and alone. In a quote it is another's. */
function misplacedCommand(markdown: Markdown, text: string): string | undefined {
  const alone = /^(?:[-*+] |\d+\. |#+ )?[`*_]{0,2}\/forge +(\w+)[^\n]*$/i.exec(text);
  const indented = /^(?: {4}|\t)/.test(markdown.source);
  const found = [
    ...(alone && !indented ? [alone] : []),
    ...matchesInProse(markdown, /(?<=[\s(])\/forge +(\w+)/gi),
  ];
  return found.map(([, word = ""]) => word.toLowerCase()).find(isCommandName);
}

/** Thanks, praise or agreement, and nothing else. */
export function isSmallTalk(text: string): boolean {
  const rest = text.replace(/@[\w-]+(?:\[bot\])?|\/forge +\w+/gi, " ").replace(SMALL_TALK, "");
  return !/[\p{L}\d]/u.test(rest);
}

/** Agreement, and at most a word to get on with it. */
export function isAssent(text: string): boolean {
  return (
    AGREES.test(text) && isSmallTalk(text.replace(/\b(?:implement|build|start|begin|run)\b/gi, ""))
  );
}

/** Whether its author may think that they have approved. */
export function soundsLikeApproval(text: string): boolean {
  const own = text.replace(/^ {0,3}>.*$/gm, "").trim();
  return isAssent(own) || SAYS_YES.test(own);
}

/** Whether its author may think that they have rejected. */
export function soundsLikeRefusal(text: string): boolean {
  return SAYS_NO.test(text.replace(/^ {0,3}>.*$/gm, "").trim());
}

/** It opens with another person's name. */
export function isToSomeoneElse(text: string): boolean {
  const own = text.replace(/^ {0,3}>.*$/gm, "");
  return /^\s*(?:(?:hey|hi|cc|ping|\/cc)\b[\s,:]*)?@\w/i.test(own);
}
