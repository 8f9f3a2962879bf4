import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { UserError, unreadable } from "../domain/errors.js";
import { decodeText, SAVE_AS_UTF8, UNREADABLE } from "../text/decode.js";

/** A file that a person has named, as their editor saved it. Throws a `UserError` that says why not. */
export function readTextFile(path: string): string {
  const bytes = readBytes(path);
  const text = decodeText(bytes);
  if (text.includes("\0")) throw new UserError(`${path} is not a text file.`);

  const line = text.split("\n").findIndex((it) => it.includes(UNREADABLE)) + 1;
  if (line > 0 && !isUtf8(bytes)) throw new UserError(`${path}, line ${line}: ${SAVE_AS_UTF8}`);

  return text;
}

function readBytes(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw unreadable(path, error);
  }
}
