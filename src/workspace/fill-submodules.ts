import { joinFields } from "./host-git.js";
import { readOnly, requireSuccess, runScript, type Site } from "./site.js";
import type { Submodule } from "./submodules.js";
import { SUBMODULE_INDEX } from "./tracking.js";
import { donorView, type Holder } from "./transfer.js";

const FILL = `${SUBMODULE_INDEX}
root=$GIT_WORK_TREE

while IFS= read -r -d '' path && IFS= read -r -d '' commit && IFS= read -r -d '' donated; do
  dir=$root/$path
  mkdir -p "$dir"

  # For what set-up built there.
  if [ -n "$donated" ] && [ -d "$DONOR_WORK/$path" ] && [ -z "$(ls -A "$dir")" ]; then
    cp -a "$DONOR_WORK/$path/." "$dir"
  fi
  rm -rf "$dir/.git"

  index=$(index_of_submodule "$path")
  (cd "$dir" && GIT_WORK_TREE=$dir GIT_INDEX_FILE=$index git read-tree --reset -u "$commit")
done
`;

/**
 * Each gets a repository inside its parent's, as after `git submodule update --init`. Otherwise
 * `git rm` would try to move it there, which cannot be done from one mount to another.
 */
const MAKE_REPOSITORIES = `${SUBMODULE_INDEX}
root=$GIT_WORK_TREE
own_git() { env -u GIT_DIR -u GIT_WORK_TREE git "$@"; }

while IFS= read -r -d '' path && IFS= read -r -d '' commit && IFS= read -r -d '' _; do
  dir=$root/$path
  parent=$(own_git -C "\${dir%/*}" rev-parse --absolute-git-dir)
  own=$parent/modules/$(own_git -C "\${dir%/*}" rev-parse --show-prefix)\${dir##*/}

  mkdir -p "\${own%/*}"
  own_git init --quiet --template= --separate-git-dir "$own" "$dir"
  printf '%s\\n' "$BORROWED" > "$own/objects/info/alternates"
  if [ -f "$GIT_DIR/shallow" ]; then cp "$GIT_DIR/shallow" "$own/shallow"; fi
  echo "$commit" > "$own/HEAD"
  cp -p "$(index_of_submodule "$path")" "$own/index"
  if [ -f "$dir/.gitmodules" ]; then own_git -C "$dir" submodule --quiet init || true; fi
done
own_git -C "$root" submodule --quiet init
`;

/** Gives each submodule its commit's files. What is untracked in it stays. */
export async function fillSubmodules(
  site: Site,
  submodules: readonly Submodule[],
  donor?: { holder: Holder; submodules: readonly Submodule[] },
): Promise<void> {
  if (submodules.length === 0) return;

  const copy = donor && donorView(site.sandbox, donor.holder);
  const isDonated = ({ path, commit }: Submodule): boolean =>
    !!donor?.submodules.some((it) => it.path === path && it.commit === commit);
  const input = joinFields(
    submodules.flatMap((it) => [it.path, it.commit, isDonated(it) ? "yes" : ""]),
  );

  const mounts = [site.work, site.snapshots, ...(copy?.mounts ?? [])];
  const filled = await runScript(site, { script: FILL, mounts, env: copy?.env, input });
  requireSuccess(filled, "check out the submodules");

  // Commands own these repositories and their settings, so Forge's own is out of reach here, and a
  // failure is ignored: nothing but commands uses them.
  await runScript(site, {
    script: MAKE_REPOSITORIES,
    mounts: [site.work, site.repository, readOnly(site.snapshots)],
    env: { BORROWED: site.borrowed.map((it) => site.sandbox.locate(it)).join("\n") },
    input,
  });
}
