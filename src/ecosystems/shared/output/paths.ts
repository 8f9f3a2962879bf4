const HOSTED_CHECKOUT = /^(?:\/home\/runner\/work|\/__w|\/Users\/runner\/work)\/[^/]+\/[^/]+\//;
const SOURCE_FOLDER = /^(?:src|lib|tests?|specs?|__tests__)$/;
const PACKAGES_FOLDER = /^(?:packages|apps)$/;

/**
 * A path as the repository names it. Outside the root, or without one, the start is a guess from
 * conventional folder names, which is the same wherever the repository was checked out.
 */
export function relativePath(written: string, root?: string): string {
  const path = written.replace(/^file:\/\//, "").replace(/^\.\//, "");
  if (!path.startsWith("/")) return path;

  const prefix = root?.endsWith("/") ? root : `${root}/`;
  if (root && path.startsWith(prefix)) return path.slice(prefix.length);
  if (HOSTED_CHECKOUT.test(path)) return path.replace(HOSTED_CHECKOUT, "");

  const parts = path.split("/");
  let start = parts.findLastIndex((part) => SOURCE_FOLDER.test(part));
  if (start < 0) return parts.at(-1) ?? path;

  if (parts[start - 1] === "src") start -= 1;
  if (PACKAGES_FOLDER.test(parts[start - 2] ?? "")) start -= 2;
  return parts.slice(start).join("/");
}
