const MAX_SLUG = 40;

/** `forge/issue-7-parse-dates`, with a number added if that name is taken. */
export function branchName(prefix: string, title: string, taken: readonly string[]): string {
  const words = title
    .normalize("NFKD")
    .replace(/[\p{M}']/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const whole = words?.join("-") ?? "change";
  const slug = whole.length > MAX_SLUG ? whole.slice(0, MAX_SLUG).replace(/-[^-]*$/, "") : whole;

  for (let number = 1; ; number++) {
    const name = `${prefix}${slug}${number > 1 ? `-${number}` : ""}`;

    // Git cannot have both `a` and `a/b`.
    if (!taken.some((branch) => branch === name || branch.startsWith(`${name}/`))) return name;
  }
}
