import type { LedgerProblem, ReportedTest } from "../../domain/ledger.js";

/** What one kind of report says of a command. */
export interface Account {
  runners: string[];
  tests: ReportedTest[];
  unloadable: string[];
  problems: LedgerProblem[];
}

export function emptyAccount(): Account {
  return { runners: [], tests: [], unloadable: [], problems: [] };
}

export const TOO_LARGE: LedgerProblem = {
  kind: "too_large",
  message: "there is more output, or there are more tests, than Forge can read",
};
