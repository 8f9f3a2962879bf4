import type { z } from "zod";
import { messageOf, UserError } from "../domain/errors.js";
import { firstLine } from "../text/words.js";

/** Throws a `UserError` that begins with `complaint` and names the first fault. */
export function parseJsonFile<Value>(
  complaint: string,
  text: string,
  schema: z.ZodType<Value>,
): Value {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new UserError(`${complaint}: it is not JSON (${firstLine(messageOf(error))}).`);
  }

  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;

  const { path = [], message = "" } = parsed.error.issues[0] ?? {};
  const place = path.map((it) => (typeof it === "number" ? `[${it}]` : `.${String(it)}`)).join("");
  throw new UserError(`${complaint}: ${place && `${place.slice(1)}: `}${message}`);
}
