import { appendFileSync, chmodSync, statSync, writeFileSync } from "node:fs";
import { codeOf, messageOf, UserError } from "../../domain/errors.js";
import type { RunEvent } from "../../domain/events.js";
import type { EventLog } from "../../domain/ports.js";
import { sealEvents } from "./seal-events.js";

/** A trace holds the repository's code and every command's output. */
const OWNER_ONLY = 0o600;

/**
 * The log of a run that has no database. It lives in memory; with `path`, its events also go to
 * that file as JSON Lines, replacing what the file held.
 */
export function createFileLog(path?: string): EventLog {
  const events: RunEvent[] = [];
  const attachmentsByName = new Map<string, Buffer>();

  if (path !== undefined) startTrace(path);

  return {
    async append(bodies, attachments = []) {
      const sealed = sealEvents(bodies, events.length, 1);
      if (path !== undefined) extendTrace(path, sealed);

      events.push(...sealed);
      for (const { name, bytes } of attachments) attachmentsByName.set(name, bytes);
      return sealed;
    },

    read: async () => [...events],

    readAttachment: async (name) => attachmentsByName.get(name),
  };
}

function startTrace(path: string): void {
  try {
    writeFileSync(path, "", { mode: OWNER_ONLY });
    // A file that was already there keeps its mode. A device, such as /dev/stderr, should.
    if (statSync(path).isFile()) chmodSync(path, OWNER_ONLY);
  } catch (error) {
    throw unwritable(path, error);
  }
}

function extendTrace(path: string, events: RunEvent[]): void {
  const lines = events.map((event) => `${JSON.stringify(event)}\n`);

  try {
    appendFileSync(path, lines.join(""), { mode: OWNER_ONLY });
  } catch (error) {
    throw unwritable(path, error);
  }
}

function unwritable(path: string, error: unknown): UserError {
  const reason = codeOf(error) ?? messageOf(error);
  return new UserError(`Cannot write the trace to ${path} (${reason}). Choose another file.`);
}
