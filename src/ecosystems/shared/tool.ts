import { join } from "node:path";
import { homeOf } from "../../sandbox/operator-files.js";
import type { Tool } from "../../sandbox/tooling.js";

/** A tool whose version a repository may choose: in its files, or under `runtime` in forge.yml. */
export interface Runtime extends Tool {
  /** For people: "Node", and a version such as "22". */
  title: string;
  example: string;

  /** Besides mise's and asdf's. The first that names a version wins. */
  versionFiles: readonly string[];
  /** What `.tool-versions` may call it, besides `name`. */
  asdfPlugin: string;
  /** The ranges that will do for a named version, the best first. None for a name such as `lts/*`. */
  rangesFor(version: string): string[];
}

/** A tool that forge.yml cannot choose, and whose version a project may refuse as it runs. */
export interface Refusable extends Tool {
  /** Captures the versions that would do. */
  refusal: RegExp;
}

export function isRefusable(tool: Tool | Refusable): tool is Refusable {
  return "refusal" in tool;
}

export function isRuntime(tool: Tool | Runtime): tool is Runtime {
  return "versionFiles" in tool;
}

/** The version in the text, or failing that another whose first `lineLength` numbers are the same. */
export function versionOrLine(text: string, lineLength: number): string[] {
  const version = /\d+(?:\.\d+){0,2}/.exec(text)?.[0];
  return version ? [version, version.split(".").slice(0, lineLength).join(".")] : [];
}

export function sdkmanFolder(candidate: string, env: NodeJS.ProcessEnv): string {
  return join(env.SDKMAN_DIR ?? join(homeOf(env), ".sdkman"), "candidates", candidate);
}
