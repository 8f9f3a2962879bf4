import { homedir } from "node:os";
import { resolve } from "node:path";

/** No shell expands the `~` in a `.env` file. */
export function absolutePath(path: string, home: string | undefined): string {
  return resolve(path.replace(/^~(?=\/|$)/, () => home ?? homedir()));
}
