import { describeMissing } from "../../workspace/submodules.js";
import type { Session } from "./session.js";

const MOST_NAMED = 5;

/** What both the model and the reader should know about the checkout. */
export function standingNotes({ missingSubmodules }: Session): string[] {
  return missingSubmodules.slice(0, MOST_NAMED).map(describeMissing);
}
