import { z } from "zod";
import { closestWord } from "../text/spelling.js";

// The values of forge.yml. Each accepts the text that a person typed and also its own output.

const YES = /^(true|yes|on)$/i;
const NO = /^(false|no|off)$/i;

/** A key with nothing after it counts as left out. */
export function setting<T extends z.ZodType>(schema: T): z.ZodType<z.output<T>> {
  return z.preprocess((value) => (isBlank(value) ? undefined : value), schema);
}

/** A group of keys that refuses unknown ones, and has its defaults when it is left out. */
export function section<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape, z.core.$strict>>> {
  const keys = Object.keys(shape).join(", ");
  const object = z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `The keys here are: ${keys}.`
        : `Expected "key: value" lines, with a space after each colon. The keys here are: ${keys}.`,
  });
  return z.preprocess((value) => (isBlank(value) ? {} : value), object);
}

export function text(expected: string): z.ZodString {
  const error = `Expected ${expected}.`;
  return z.string({ error }).trim().min(1, { error });
}

export function flag(): z.ZodType<boolean> {
  return z.preprocess(
    fromText((typed) => (YES.test(typed) || NO.test(typed) ? YES.test(typed) : typed)),
    z.boolean({ error: "Expected true or false." }),
  );
}

export function choice<const Option extends string>(
  options: readonly [Option, ...Option[]],
  synonyms: Readonly<Record<string, Option>> = {},
): z.ZodType<Option> {
  const spellings = new Map(Object.entries(synonyms));

  return z.preprocess(
    fromText((typed) => spellings.get(typed.toLowerCase()) ?? typed.toLowerCase()),
    z.enum(options, {
      error: ({ input }) => {
        const meant = typeof input === "string" ? closestWord(input, options) : undefined;
        return `Expected one of: ${options.join(", ")}.${meant ? ` Did you mean "${meant}"?` : ""}`;
      },
    }),
  );
}

/** A decimal comma is refused, since `1,500` could be one and a half. */
export function amount(): z.ZodType<number> {
  const error = "Expected a number above 0, such as 5 or 2.50.";

  return z.preprocess(
    fromText((typed) => (/^(\d+|\d*\.\d+)$/.test(typed) ? Number(typed) : typed)),
    z.number({ error }).positive({ error }),
  );
}

/** Digits may be grouped in threes. A dot is refused, since `4.000` could be four thousand. */
export function count(minimum: number): z.ZodType<number> {
  const error = `Expected a whole number, ${minimum} or more.`;
  const whole = /^(\d+(e\d+)?|\d{1,3}([_, ]\d{3})+)$/i;

  return z.preprocess(
    fromText((typed) => (whole.test(typed) ? Number(typed.replace(/[_, ]/g, "")) : typed)),
    z.int({ error }).min(minimum, { error }),
  );
}

/** A list of texts, or a single one in its place. Empty items are dropped. */
export function list(item: string, tidy = (it: string): string => it): z.ZodType<string[]> {
  const one = text(`${item} as text. Put it in quotes if it contains ": "`).overwrite(tidy);
  const items = z.array(one, {
    error: `Expected ${item} or a list of them. For none, write [].`,
  });

  return z.preprocess((value) => {
    if (Array.isArray(value)) return value.filter((entry) => !isBlank(entry));

    // `checks: none` is a wish for no checks, and must not become a command of that name.
    const isItem = typeof value === "string" && !NO.test(value) && !/^none$/i.test(value);
    return isItem ? [value] : value;
  }, items);
}

function fromText(read: (typed: string) => unknown): (value: unknown) => unknown {
  return (value) => (typeof value === "string" ? read(value.trim()) : value);
}

function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === "string" && !value.trim());
}
