import { readFileSync } from "node:fs";
import { parse } from "dotenv";
import { codeOf, messageOf, UserError } from "../domain/errors.js";
import { decodeText } from "../text/decode.js";
import { slipIn } from "./dotenv-slips.js";

/** The settings of a `.env` file, if there is one, overridden by the real environment. */
export function loadEnvironment(
  file: string | undefined,
  real: NodeJS.ProcessEnv,
): Record<string, string | undefined> {
  const given = Object.fromEntries(Object.entries(real).filter(([, value]) => value !== undefined));
  if (file === undefined) return given;

  const text = readSettings(file);
  const slip = slipIn(text, new Set(Object.keys(given)));
  if (slip) throw new UserError(`${file}, ${slip}`);

  return { ...parse(text), ...given };
}

function readSettings(file: string): string {
  try {
    return decodeText(readFileSync(file));
  } catch (error) {
    // A directory named .env is usually a Python virtual environment.
    if (codeOf(error) === "ENOENT" || codeOf(error) === "EISDIR") return "";
    throw new UserError(`Cannot read ${file}: ${messageOf(error)}`);
  }
}
