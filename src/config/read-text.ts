import { readFileSync } from "node:fs";
import { UserError, unreadable } from "../core/errors.js";
import { decodeText } from "../core/text-file.js";

/** A file that a person has named, as their editor saved it. Throws a `UserError` that says why not. */
export function readTextFile(path: string): string {
  const text = decodeText(readBytes(path));
  if (text.includes("\0")) throw new UserError(`${path} is not a text file.`);

  return text;
}

function readBytes(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw unreadable(path, error);
  }
}
