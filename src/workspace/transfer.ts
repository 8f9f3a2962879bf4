import type { CommandResult, Mount, Sandbox } from "../sandbox/sandbox.js";
import { joinFields } from "./host-git.js";

const TIMEOUT_MS = 10 * 60_000;

/** A checkout's two places for dependencies, or a cache entry's. */
export interface Holder {
  home: Mount;
  work: Mount;
}

/**
 * Without a sandbox every checkout has its own path, so copied files that name the donor's are
 * rewritten. In the sandbox, where paths are fixed, nothing names the donor's.
 */
export function relocation({ kind, homeLayout }: Sandbox): string {
  if (kind !== "none") return "";

  return `
for file in ${homeLayout.relocated.map((pattern) => `"$USER_HOME"/${pattern}`).join(" ")}; do
  if [ ! -L "$file" ] && grep -qIF "\${DONOR_HOME%/*}/" "$file" 2> /dev/null; then
    text=$(< "$file")
    printf '%s\\n' "\${text//"\${DONOR_HOME%/*}"/\${USER_HOME%/*}}" > "$file"
  fi
done
`;
}

const TRANSFER = `
set -eo pipefail
shopt -s dotglob nullglob

replace() {
  [ -e "$1" ] || return 0
  rm -rf "$2"
  mkdir -p "\${2%/*}"
  cp -a "$1" "$2"
}

for entry in "$DONOR_HOME"/*; do
  [ "\${entry##*/}" = .gitconfig ] || replace "$entry" "$USER_HOME/\${entry##*/}"
done
while IFS= read -r -d '' path; do replace "$DONOR_WORK/$path" "$WORK/$path"; done
`;

/** The mounts and variables through which a script reads another checkout. */
export function donorView(
  sandbox: Sandbox,
  donor: Holder,
): { mounts: Mount[]; env: Record<string, string> } {
  const work = { source: donor.work.source, target: "/forge/donor-workspace", writable: false };
  const home = { source: donor.home.source, target: "/forge/donor-home", writable: false };

  return {
    mounts: [work, home],
    env: {
      DONOR_WORK: sandbox.locate(work),
      DONOR_HOME: sandbox.locate(home),
    },
  };
}

/**
 * Copies `HOME` and some paths, replacing what is there. Either side may hold planted symlinks, so
 * it runs in the sandbox, which can write nothing but `to`.
 */
export function transfer(
  sandbox: Sandbox,
  from: Holder,
  to: Holder,
  paths: readonly string[],
): Promise<CommandResult> {
  const donor = donorView(sandbox, from);

  return sandbox.run({
    script: TRANSFER + relocation(sandbox),
    mounts: [to.home, to.work, ...donor.mounts],
    cwd: sandbox.locate(to.home),
    env: { ...donor.env, USER_HOME: sandbox.locate(to.home), WORK: sandbox.locate(to.work) },
    input: Buffer.from(joinFields(paths)),
    timeoutMs: TIMEOUT_MS,
  });
}
