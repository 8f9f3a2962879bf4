import { posix } from "node:path";
import picomatch from "picomatch";

/** Where the sandbox shows the checkout, and so how a model may spell a path. */
const CHECKOUT_PREFIX = /^\/workspace(?:\/+|$)/;
/** Each further wildcard multiplies the worst-case cost of matching. */
const MAX_WILDCARDS = 4;
const PLAIN_FOLDER = /^(?:\w[\w.-]*\/)+\*\*$/;

/** A model's path as git spells it; "." is the root. Undefined when it leaves the repository. */
export function normalisePath(path: string): string | undefined {
  const normal = posix.normalize(path.replace(CHECKOUT_PREFIX, ""));
  if (normal.startsWith("/") || normal === ".." || normal.startsWith("../")) return undefined;
  return normal.endsWith("/") ? normal.slice(0, -1) : normal;
}

export function isInGitDirectory(path: string): boolean {
  return path.toLowerCase().split("/").includes(".git");
}

/** Brackets and parentheses are not glob syntax here: web frameworks use them in file names. */
export function isGlob(path: string): boolean {
  return /[*?{]/.test(path);
}

export function hasTooManyWildcards(path: string): boolean {
  return (path.match(/\*+|\{/g) ?? []).length > MAX_WILDCARDS;
}

/** Whether a path is `entry`, is below it, or matches it as a glob. */
export function coveredBy(entry: string): (path: string) => boolean {
  // Most globs are a folder, and compiling one costs more than all its matching.
  if (PLAIN_FOLDER.test(entry)) return coveredBy(entry.slice(0, -3));

  const literal = (path: string): boolean =>
    entry === "." || path === entry || path.startsWith(`${entry}/`);
  if (!isGlob(entry) || hasTooManyWildcards(entry)) return literal;

  const glob = entry.replace(/[()[\]|+]/g, "\\$&");
  const matches = picomatch([glob, `${glob}/**`], { dot: true, nonegate: true });
  return (path) => literal(path) || matches(path);
}
