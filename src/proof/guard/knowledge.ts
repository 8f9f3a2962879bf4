// What the ecosystems tell the guard, gathered.
import { ECOSYSTEMS } from "../../ecosystems/index.js";
import type { ToolSettings, Vocabulary } from "../../ecosystems/shared/guard.js";
import { anyOf } from "../../ecosystems/shared/patterns.js";

export const VOCABULARIES: readonly Vocabulary[] = ECOSYSTEMS.map(({ guard }) => guard.vocabulary);
export const TOOL_SETTINGS: readonly ToolSettings[] = ECOSYSTEMS.map(({ guard }) => guard.settings);

type PatternKey<Part> = {
  [Key in keyof Part]-?: Part[Key] extends readonly RegExp[] ? Key : never;
}[keyof Part];

/** Matches what any ecosystem has under `key`, or what is common to all. */
export function anyWord(key: PatternKey<Vocabulary>, ...common: RegExp[]): RegExp {
  return anyOf([...VOCABULARIES.flatMap((each) => each[key]), ...common]);
}

export function anySetting(key: PatternKey<ToolSettings>, ...common: RegExp[]): RegExp {
  return anyOf([...TOOL_SETTINGS.flatMap((each) => each[key]), ...common]);
}
