// The model's own words, as Markdown. Each is labelled as the model's.
import type { Plan } from "../../domain/plan.js";
import { clip } from "../../text/truncate.js";
import { paragraphs } from "../../text/words.js";
import { code } from "./inert.js";
import { block, folded, line, list, quote } from "./sections.js";

/** More than this is folded, so that the verdict stays on the first screen. */
const OPEN_ROOM = 450;
const ACCOUNT_ROOM = 6000;

const LABEL = "*The model says:*";

/** What the model says of its work. `inShort` stands in where that is missing, or cannot be split. */
export function description(account: string, inShort = ""): string {
  const text = account.trim() || inShort.trim();
  if (!text) return "";

  const whole = quote(text, ACCOUNT_ROOM);
  if (whole.length <= OPEN_ROOM) return `${LABEL}\n${whole}`;

  const cut = openingLength(text);
  const opening = cut ? quote(text.slice(0, cut)) : quote(inShort || text, OPEN_ROOM);
  const rest = quote(text.slice(cut), ACCOUNT_ROOM);
  return paragraphs(`${LABEL}\n${opening}`, folded("More from the model", rest));
}

/** Where the last paragraph or sentence that fits in the open ends. Code is never split. */
function openingLength(text: string): number {
  const [prose = ""] = text.slice(0, OPEN_ROOM).split(/```|~~~/);
  const ends = [...prose.matchAll(/\n\s*\n|(?<=[a-z)`][.!?])\s+(?=[A-Z])/g)];

  const fits = (end: number): boolean => quote(text.slice(0, end)).length <= OPEN_ROOM;
  return ends.findLast(({ index }) => fits(index))?.index ?? 0;
}

export function planText({ summary, edits, risks }: Plan): string {
  return paragraphs(
    block(summary, 2000),
    list(edits.map(({ path, reason }) => `${code(clip(path, 200))}: ${line(reason)}`)),
    risks.length > 0 && `Risks that the model sees: ${line(risks.join(" "), 1500)}`,
  );
}
