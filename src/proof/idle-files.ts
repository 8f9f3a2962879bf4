// Node's runner loads every script below test/, and counts one without tests as a test that passed.
import { decodeText } from "../text/decode.js";
import type { Bench } from "./bench.js";
import { ASSERTS, isNamedAsTest, pathsWith } from "./roles.js";

const EXPORTS = /\bmodule\.exports\b|^\s*exports?\b/m;

/** The changed helpers and fixtures that, as `tree` has them, export something and judge nothing. */
export async function idleFiles({ verifier, roles }: Bench, tree: string): Promise<Set<string>> {
  const paths = pathsWith(roles, "test").filter((path) => !isNamedAsTest(path));
  const files = await verifier.workspace.history.readFiles(tree, paths);

  const isIdle = (text: string): boolean =>
    text.trim() === "" || (EXPORTS.test(text) && !ASSERTS.test(text) && !/\bexit/.test(text));
  return new Set([...files].flatMap(([path, bytes]) => (isIdle(decodeText(bytes)) ? path : [])));
}
