import { randomBytes } from "node:crypto";
import {
  accessSync,
  constants,
  existsSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse } from "dotenv";
import { readTextFile } from "../../config/read-text.js";
import { codeOf, messageOf, UserError } from "../../domain/errors.js";

/** An empty value unsets its name. */
export type Settings = Readonly<Record<string, string>>;

/** For before the App is registered, since GitHub gives its keys only once. */
export function requireWritable(file: string): void {
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`${file} is a folder. Run this in the folder that Forge will start in.`);
  }
  // What cannot be read whole cannot be written back.
  if (existsSync(file)) readTextFile(file);

  try {
    accessSync(dirname(targetOf(file)), constants.W_OK);
  } catch (error) {
    throw unwritable(file, error);
  }
}

/** Replaces the file whole or not at all, and leaves it readable by its owner alone. */
export function saveSettings(file: string, settings: Settings): void {
  const target = targetOf(file);
  const draft = `${target}.${randomBytes(4).toString("hex")}`;

  try {
    const before = existsSync(target) ? readTextFile(target) : "";
    const after = Object.entries(settings).reduce(withSetting, before);

    writeFileSync(draft, after, { mode: 0o600, flag: "wx", flush: true });
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error instanceof UserError ? error : unwritable(file, error);
  }
}

/** Every other line stays as it is, and a value that is replaced stays as a comment. */
function withSetting(text: string, [name, value]: [string, string]): string {
  const known = parse(text);
  if ((known[name] ?? "") === value) return text;

  const line = `${name}=${quoted(name, value)}`;
  const entry = new RegExp(
    `^[ \\t]*(?:export[ \\t]+)?${name}[ \\t]*=[ \\t]*(?:"[^"]*"|'[^']*')?.*$`,
    "m",
  );
  const inPlace = text.replace(entry, (old) =>
    old.trim() === `${name}=` ? line : `${old.replace(/^/gm, "# ")}\n${line}`,
  );
  if (isDeepStrictEqual({ ...parse(inPlace) }, { ...known, [name]: value })) return inPlace;

  // The name is new, or is written in some unusual way. Its last line is the one that counts.
  return `${text}${text === "" || text.endsWith("\n") ? "" : "\n"}${line}\n`;
}

/** Compose reads this file too, and expands a `$` unless it is in single quotes. */
function quoted(name: string, value: string): string {
  if (/^[\w@%+=:,./-]*$/.test(value)) return value;
  if (!/['\n\r]|\\$/.test(value)) return `'${value}'`;

  throw new UserError(`${name} has a character that .env cannot hold. Set it in the environment.`);
}

/** A link stays a link. */
function targetOf(file: string): string {
  return existsSync(file) ? realpathSync(file) : file;
}

function unwritable(file: string, error: unknown): UserError {
  const reason = codeOf(error) ?? messageOf(error);
  return new UserError(`Cannot write ${file} (${reason}). Check its folder and the free disk.`);
}
