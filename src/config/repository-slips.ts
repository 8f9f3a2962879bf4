// Values of forge.yml that are valid YAML, but cannot mean what their author meant. They are no
// part of the schema, which must go on reading the settings that earlier runs have stored.
import { SAVE_AS_UTF8, UNREADABLE } from "../text/decode.js";
import { faultOfVariable } from "./repository-env.js";
import type { Problem, YamlFile } from "./yaml-file.js";

export interface Slip {
  path: (string | number)[];
  message: string;
}

type Rule = [pattern: RegExp, message: string];

const NOT_UTF8: Rule = [new RegExp(UNREADABLE), SAVE_AS_UTF8];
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

const REPORT: Rule[] = [
  [/^!/, 'A pattern cannot be negated with "!". Name only the reports.'],
  [/^[/~$]|(?:^|\/)\.\.(?:\/|$)/, "Expected a path inside the repository, from its root."],
  ...PATH,
];

const RULES = {
  label: [CURLY_QUOTES],
  base: [CURLY_QUOTES],
  setup: COMMAND,
  build: COMMAND,
  checks: COMMAND,
  reports: REPORT,
  protected_paths: PATH,
  mcp: [CURLY_QUOTES, GLUED_DASH, SEVERAL],
} satisfies Record<string, Rule[]>;

type Checked = Partial<Record<keyof typeof RULES, string | readonly string[]>> & {
  env?: Record<string, string>;
};

export function slipsIn(config: Checked): Slip[] {
  const keys = Object.keys(RULES) as (keyof typeof RULES)[];

  const inEnv = Object.entries(config.env ?? {}).flatMap(([name, value]) => {
    const message = faultOfVariable(name, value);
    return message ? { path: ["env", name], message } : [];
  });

  const inValues = keys.flatMap((key) =>
    [config[key] ?? []].flat().flatMap((value, index) => {
      const message = [NOT_UTF8, ...RULES[key]].find(([pattern]) => pattern.test(value))?.[1];
      return message ? { path: [key, index], message } : [];
    }),
  );
  return [...inValues, ...inEnv];
}

const GOES_ON = /^(?:&&|\||>|--?\w)/;
const LEFT_OPEN = /(?:&&|\||;)$/;

/** YAML makes one text of two items when a dash is missing, or is indented too far. */
export function joinedItemsIn({ joined }: YamlFile): Problem[] {
  return joined.flatMap(({ key, line, text, above }) => {
    const rules = Object.entries(RULES).find(([name]) => name === key)?.[1];
    const isWrappedCommand = rules === COMMAND && (GOES_ON.test(text) || LEFT_OPEN.test(above));
    // A glued dash has a message of its own.
    if (!rules || isWrappedCommand || GLUED_DASH[0].test(above)) return [];

    const advice = text.startsWith("- ")
      ? "Indent every item of the list alike."
      : 'Begin each item with "- ". To wrap one item, put it in quotes.';
    return [{ key, line, message: `YAML joins this line to the one above. ${advice}` }];
  });
}
