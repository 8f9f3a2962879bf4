const MAX_SLUG = 40;

/** `forge/issue-7-parse-dates`, with a number added if that name is taken. `taken` are all branches. */
export function branchName(prefix: string, title: string, taken: readonly string[]): string {
  const words = title
    .normalize("NFKD")
    .replace(/[\p{M}']/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const whole = words?.join("-") ?? "change";
  const slug = whole.length > MAX_SLUG ? whole.slice(0, MAX_SLUG).replace(/-[^-]*$/, "") : whole;

  for (let number = 1; ; number++) {
    const name = besideBranches(`${prefix}${slug}${number > 1 ? `-${number}` : ""}`, taken);

    // Git cannot have both `a` and `a/b`.
    if (!taken.some((branch) => branch === name || branch.startsWith(`${name}/`))) return name;
  }
}

/** A branch `forge` leaves no room for `forge/x`, which then becomes `forge-x`. */
export function besideBranches(name: string, taken: readonly string[]): string {
  return name
    .split("/")
    .reduce((path, part) => `${path}${taken.includes(path) ? "-" : "/"}${part}`);
}
