/** A name with extras, versions and markers: no path, URL or option. */
const FROM_THE_INDEX = /^[a-z\d][\w.-]*(?: ?\[[\w, -]*\])? *(?:[<>=!~(;][^@/\\]*)?$/i;

/** pip takes such a name for a file. */
const ARCHIVE = /\.(?:whl|zip|tar|t[gbxl]z)\b/i;

export function isFromTheIndex(requirement: string): boolean {
  return (
    requirement.length <= 500 && !ARCHIVE.test(requirement) && FROM_THE_INDEX.test(requirement)
  );
}
