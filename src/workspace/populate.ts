import type { Mount } from "../sandbox/sandbox.js";
import { requireSuccess, runScript, type Site } from "./site.js";
import { donorView, type Holder, relocation } from "./transfer.js";
import type { Identity } from "./workspace.js";

export interface Contents {
  commit: string;
  identity: Identity;
  shallowCommits: string;
  origin: string | undefined;
  /** The checkout to copy dependencies from, and the commit that says which files it tracks. */
  donor: { holder: Holder; commit: string } | undefined;
}

/** Outranks every `.gitattributes`. Line endings and encodings are converted as in any clone. */
const NO_FILTERS = "* !filter";

const CREATE_REPOSITORIES = `
work=$GIT_WORK_TREE snapshots=$GIT_DIR
unset GIT_WORK_TREE GIT_DIR
cat > shallow-commits

for dir in "$snapshots" "$REPOSITORY"; do
  git init --quiet --bare --template= "$dir"
  mkdir "$dir/info"
  echo '${NO_FILTERS}' > "$dir/info/attributes"
  printf '%s\\n' "$BORROWED" > "$dir/objects/info/alternates"
  if [ -s shallow-commits ]; then cp shallow-commits "$dir/shallow"; fi
done

git --git-dir="$REPOSITORY" worktree add --quiet --detach --no-checkout "$work" "$COMMIT"
if [ -n "$ORIGIN" ]; then git --git-dir="$REPOSITORY" remote add origin "$ORIGIN"; fi
git config --file "$USER_HOME/.gitconfig" -- user.name "$USER_NAME"
git config --file "$USER_HOME/.gitconfig" -- user.email "$USER_EMAIL"

export GIT_WORK_TREE=$work GIT_DIR=$snapshots
cd "$work"
`;

/** `LEFT_BEHIND` has a colon on both sides of each path. A folder that holds one is copied in parts. */
const COPY_HOME = `
shopt -s dotglob nullglob

copy_home() {
  local entry path
  for entry in "$DONOR_HOME/$1"*; do
    path=$1\${entry##*/}
    if [[ $LEFT_BEHIND == *":$path:"* ]]; then continue; fi

    if [[ $LEFT_BEHIND == *":$path/"* && -d $entry && ! -L $entry ]]; then
      mkdir -p "$USER_HOME/$path"
      copy_home "$path/"
    else
      cp -a "$entry" "$USER_HOME/$1"
    fi
  done
}
copy_home ""
`;

const COPY_UNTRACKED = `
(
  export GIT_INDEX_FILE=$GIT_DIR/donor-index GIT_WORK_TREE=$DONOR_WORK
  cd "$DONOR_WORK"
  git read-tree "$DONOR_COMMIT"
  git ls-files -z --others --directory
) | while IFS= read -r -d '' path; do
  path=./\${path%/}
  [ -d "\${path%/*}" ] || mkdir -p "\${path%/*}"
  cp -a "$DONOR_WORK/$path" "\${path%/*}/"
done
`;

/**
 * The commit's files come after the copy, so that they win. What is untracked then is the
 * dependencies. Each becomes one anchored pattern, in the syntax that git, find and ripgrep share,
 * with "?" for a line break in a name.
 */
const CHECK_OUT = `
git -c checkout.workers=4 read-tree --reset -u "$COMMIT"
cp -p "$GIT_DIR/index" "$REPOSITORY/worktrees/workspace/index"

git ls-files -z --others --directory --no-empty-directory |
  tr '\\n\\r\\000' '\\001\\001\\n' |
  sed -e 's|/$||' -e 's/[][\\\\*?{} ]/\\\\&/g' -e 's|^|/|' |
  tr '\\001' '?' > "$GIT_DIR/dependencies"
cp "$GIT_DIR/dependencies" "$REPOSITORY/info/exclude"
`;

/** Makes a new site's repositories and files, in one sandbox call. */
export async function populate(site: Site, contents: Contents): Promise<void> {
  const { commit, identity, shallowCommits, donor } = contents;
  const locate = (mount: Mount): string => site.sandbox.locate(mount);
  const copy = donor && donorView(site.sandbox, donor.holder);
  const copying = copy ? [COPY_HOME, relocation(site.sandbox), COPY_UNTRACKED] : [];

  const result = await runScript(site, {
    script: [CREATE_REPOSITORIES, ...copying, CHECK_OUT].join(""),
    mounts: [site.work, site.home, site.repository, site.snapshots, ...(copy?.mounts ?? [])],
    env: {
      COMMIT: commit,
      REPOSITORY: locate(site.repository),
      BORROWED: site.borrowed.map(locate).join("\n"),
      USER_HOME: locate(site.home),
      USER_NAME: identity.name,
      USER_EMAIL: identity.email,
      ORIGIN: contents.origin ?? "",
      DONOR_COMMIT: donor?.commit ?? "",
      LEFT_BEHIND: `:${site.sandbox.homeLayout.leftBehind.join(":")}:`,
      ...copy?.env,
    },
    input: shallowCommits,
  });
  requireSuccess(result, `check out ${commit}`);
}

/** Counts more paths as dependencies, which snapshots and restores leave alone. */
export async function addDependencies(site: Site, paths: readonly string[]): Promise<void> {
  const escaped = paths.map((path) =>
    path.replace(/[[\]\\*?{} ]/g, "\\$&").replace(/[\n\r]/g, "?"),
  );

  const result = await runScript(site, {
    script: 'sort -u - "$GIT_DIR/dependencies" -o "$GIT_DIR/dependencies"',
    mounts: [site.snapshots],
    input: escaped.map((pattern) => `/${pattern}\n`).join(""),
  });
  requireSuccess(result, "record the dependencies");
}
