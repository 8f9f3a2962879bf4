import { readFileSync } from "node:fs";
import { parse } from "dotenv";
import { codeOf, messageOf, UserError } from "../core/errors.js";
import { decodeText } from "../core/text-file.js";

/** The settings of a `.env` file, if there is one, overridden by the real environment. */
export function loadEnvironment(
  file: string | undefined,
  real: NodeJS.ProcessEnv,
): Record<string, string | undefined> {
  const given = Object.entries(real).filter(([, value]) => value !== undefined);

  return { ...(file === undefined ? {} : readSettings(file)), ...Object.fromEntries(given) };
}

function readSettings(file: string): Record<string, string> {
  try {
    return parse(decodeText(readFileSync(file)));
  } catch (error) {
    // A directory named .env is usually a Python virtual environment.
    if (codeOf(error) === "ENOENT" || codeOf(error) === "EISDIR") return {};
    throw new UserError(`Cannot read ${file}: ${messageOf(error)}`);
  }
}
