// Values of forge.yml that are valid YAML, but cannot mean what their author meant. They are no
// part of the schema, which must go on reading the settings that earlier runs have stored.
import type { RepositoryConfig } from "./repository.js";

export interface Slip {
  path: (string | number)[];
  message: string;
}

type Rule = [pattern: RegExp, message: string];

const CURLY_QUOTES: Rule = [/^[“„‘]/, "These are curly quotes. Use straight ones, or none."];
const GLUED_DASH: Rule = [/^-\S/, 'Put a space after the "-" that begins a list item.'];
const SEVERAL: Rule = [
  /, |\n|[/*] /,
  'This is several in one text. Write a list, such as ["a", "b"].',
];

const COMMAND = [CURLY_QUOTES, GLUED_DASH];

/** A pattern that matches nothing would protect nothing, and nobody would notice. */
const PATH: Rule[] = [
  CURLY_QUOTES,
  GLUED_DASH,
  SEVERAL,
  [/\\[\w.]|\w\\\*+$/, 'Separate folders with "/", not with a backslash.'],
  [/^!/, 'A pattern cannot be negated with "!". Name only what is protected.'],
];

const RULES = {
  label: [CURLY_QUOTES],
  base: [CURLY_QUOTES],
  setup: COMMAND,
  build: COMMAND,
  checks: COMMAND,
  protected_paths: PATH,
  mcp: [CURLY_QUOTES, GLUED_DASH, SEVERAL],
} satisfies Partial<Record<keyof RepositoryConfig, Rule[]>>;

export function slipsIn(config: RepositoryConfig): Slip[] {
  const keys = Object.keys(RULES) as (keyof typeof RULES)[];

  return keys.flatMap((key) =>
    [config[key] ?? []].flat().flatMap((value, index) => {
      const message = RULES[key].find(([pattern]) => pattern.test(value))?.[1];
      return message ? { path: [key, index], message } : [];
    }),
  );
}
