/** A name with extras, versions and markers: no path, URL or option, as an argument or in a file. */
const FROM_THE_INDEX =
  /^(?!.* -)[a-z\d][\w.-]*(?: ?\[[\w, -]*\])? *(?:[<>=!~(;][\w .,<>=!~*+();'"-]*)?$/i;

/** pip takes such a name for a file. */
const ARCHIVE = /\.(?:whl|zip|tar|t[gbxl]z)\b/i;

export function isFromTheIndex(requirement: string): boolean {
  return (
    requirement.length <= 500 && !ARCHIVE.test(requirement) && FROM_THE_INDEX.test(requirement)
  );
}

/** As indexes compare names. Undefined for an option, and for a path or URL that names nothing. */
export function nameOf(requirement: string): string | undefined {
  const pattern = isFromTheIndex(requirement)
    ? /^([\w.-]+)/
    : /^([\w.-]+)(?:\[.*\])? *@|#egg=([\w.-]+)/;
  const [, name, egg] = pattern.exec(requirement) ?? [];
  return (name ?? egg)?.toLowerCase().replace(/[-_.]+/g, "-");
}

export function extrasOf(requirement: string): string[] {
  return /^[^;[]*\[([\w, .-]*)\]/.exec(requirement)?.[1]?.match(/[\w.-]+/g) ?? [];
}

/** The items of `these` that `those` lacks. */
export function without(these: readonly string[], those: readonly string[]): string[] {
  const known = new Set(those);
  return [...new Set(these.filter((it) => !known.has(it)))];
}
