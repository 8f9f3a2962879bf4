import { type Logger, pino } from "pino";
import type { Redactor } from "../text/redact.js";

/** JSON Lines on standard output. Every line passes the redactor, whoever wrote it. */
export function createLogger(level: string, redactor: Redactor): Logger {
  return pino(
    {
      level,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // The rest of a library's error can hold a whole request or payload.
      serializers: { err: (error: Error) => ({ message: error.message, stack: error.stack }) },
      hooks: { streamWrite: (line) => redactor.redact(line) },
    },
    pino.destination({ sync: true }),
  );
}
