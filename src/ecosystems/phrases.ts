import { ECOSYSTEMS } from "./index.js";
import type { Phrases } from "./shared/output/output.js";
import { matchesAny } from "./shared/patterns.js";

/** Whether the text says this in the words of any ecosystem's tools. */
export function says(phrase: keyof Phrases, text: string): boolean {
  return ECOSYSTEMS.some(({ output }) => matchesAny(output.phrases[phrase], text));
}

export function patternsOf(phrase: keyof Phrases): RegExp[] {
  return ECOSYSTEMS.flatMap(({ output }) => output.phrases[phrase]);
}
