import type { z } from "zod";
import { UserError } from "../domain/errors.js";

export type Environment = Record<string, string | undefined>;

const SECRET_SETTINGS = [
  "PRIVATE_KEY",
  "WEBHOOK_SECRET",
  "FORGE_ADMIN_TOKEN",
  "OPENAI_API_KEY",
  "ANTHROPIC_API_KEY",
];

/** For a command that hides secrets before, or without, parsing the settings. */
export function secretsIn(env: Environment): string[] {
  return SECRET_SETTINGS.map((name) => env[name] ?? "");
}

/**
 * Reads settings with a schema whose keys are the variables' names. Values are trimmed, and an
 * empty one counts as unset.
 *
 * The first problem is thrown as "NAME is not set: MESSAGE" or "NAME is not valid: MESSAGE", so
 * a schema's messages should say how to mend it. The value is never shown: it may be a secret.
 */
export function parseEnvironment<Schema extends z.ZodType>(
  schema: Schema,
  env: Environment,
): z.output<Schema> {
  const values = withoutEmptyValues(env);
  const result = schema.safeParse(values);
  if (result.success) return result.data;

  const [issue] = result.error.issues;
  const name = issue?.path[0];
  const message = issue?.message ?? "The settings are not valid.";
  if (typeof name !== "string") throw new UserError(message);

  throw new UserError(`${name} is not ${name in values ? "valid" : "set"}: ${message}`);
}

function withoutEmptyValues(env: Environment): Environment {
  const trimmed = Object.entries(env).map(([name, value]) => [name, value?.trim()]);
  return Object.fromEntries(trimmed.filter(([, value]) => value));
}
