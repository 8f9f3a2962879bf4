import { codeOf, messageOf } from "../../domain/errors.js";
import { driverError } from "./db.js";

/** SQLSTATEs: a broken connection; no disk, memory or connection left; shutting down; a standby. */
const PASSING_STATE = /^(08...|53...|57P0[123]|25006)$/;
const NETWORK_CODES = new Set(["ECONNREFUSED", "ECONNRESET", "ETIMEDOUT", "EHOSTUNREACH"]);

/** The driver gives these no code. */
const LOST_CONNECTION = /^Connection terminated|is not queryable$|^timeout exceeded when trying/;

/** Whether PostgreSQL is away or out of resources, as opposed to refusing what was asked. */
export function isDatabaseOutage(error: unknown): boolean {
  const cause = driverError(error);
  const code = codeOf(cause) ?? "";

  return (
    PASSING_STATE.test(code) || NETWORK_CODES.has(code) || LOST_CONNECTION.test(messageOf(cause))
  );
}
