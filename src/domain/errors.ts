/** A problem that a person can mend. Its message says how, and is shown without a stack trace. */
export class UserError extends Error {
  override readonly name: string = "UserError";
}

/** Another attempt owns the run now. Whoever gets this must stop without writing anything. */
export class SupersededError extends Error {
  override readonly name = "SupersededError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a Node system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

/** The reason of an abort signal when a person, not a shutdown, ends the run. */
export class StopRequest extends Error {
  override readonly name = "StopRequest";
}

const READ_FAILURES: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
};

/** For a file that a person has named. */
export function unreadable(path: string, error: unknown): UserError {
  const reason = READ_FAILURES[codeOf(error) ?? ""] ?? messageOf(error);
  return new UserError(`Cannot read ${path}: ${reason}.`);
}
