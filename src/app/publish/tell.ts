// How a person hears that a run has ended short of its aim.
import { FLOWS } from "../../domain/flow.js";
import type { Attempt } from "../attempt/attempt.js";
import { SEE_BELOW } from "../report/status.js";
import { commentsFor, type SavedPatch } from "./offer-patch.js";

type Speaker = Pick<Attempt, "voice" | "run" | "redactor">;

/** Its texts are Markdown. */
export interface Notice {
  /** Tells this comment from the run's others. */
  purpose: string;
  /** It mentions the requester, whom GitHub then notifies, also in an edit. */
  text: string;
  patch?: SavedPatch | undefined;
}

export interface EndingNotice extends Notice {
  title: string;
  /** The status comment that has this at its head. */
  status(news: string): string;
}

export async function tellEnding(speaker: Speaker, ending: EndingNotice): Promise<void> {
  const { voice, run } = speaker;
  const { title, text, status } = ending;

  if (!FLOWS[run.kind].hasOneComment) {
    await voice.show(status(`**${title}.** ${SEE_BELOW}`));
    return tell(speaker, ending);
  }

  const [first = "", ...rest] = partsOf(speaker, { ...ending, text: status(text) });
  await voice.show(first);
  await post(speaker, ending, rest, 1);
}

/** In a new comment. What does not fit of a patch follows in further ones. */
export function tell(speaker: Speaker, notice: Notice): Promise<void> {
  return post(speaker, notice, partsOf(speaker, notice), 0);
}

function partsOf({ redactor }: Speaker, { text, patch }: Notice): string[] {
  return patch ? commentsFor(text, patch, (it) => redactor.redact(it)) : [text];
}

async function post(
  { voice }: Speaker,
  { purpose }: Notice,
  parts: readonly string[],
  firstPlace: number,
): Promise<void> {
  for (const [index, text] of parts.entries()) {
    const place = firstPlace + index;
    await voice.notify(place === 0 ? purpose : `${purpose}-part-${place}`, text);
  }
}
