// A package manager that cannot reach its registry often says only that a package does not exist.
import type { CommandResult } from "./sandbox.js";

const NOTE = /^Forge's machine could not reach the registry at [\w.:[\]() ,-]+\.$/m;

/** Ends a failed command's output with the allowed hosts that did not answer. */
export function withUnreachable(result: CommandResult, hosts: readonly string[]): CommandResult {
  if (result.exitCode === 0 || hosts.length === 0) return result;

  const note = `Forge's machine could not reach the registry at ${hosts.join(", ")}.`;
  return { ...result, output: `${result.output.trimEnd()}\n${note}\n` };
}

/** What to do, if a command's output ends so. */
export function unreachableAdvice(output: string): string | undefined {
  const note = NOTE.exec(output)?.[0];
  return note && `${note} The operator can check its network, or set a mirror or HTTPS_PROXY.`;
}
