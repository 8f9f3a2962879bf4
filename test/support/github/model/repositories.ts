import { appendFile, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { git, NO_COMMIT, writeCommit } from "./git.js";
import { findRepository, installationFor } from "./hub.js";

const CONFIG = `
[http]
  receivepack = true
[receive]
  hideRefs = refs/pull
  autogc = false
  fsckObjects = true
[uploadpack]
  allowAnySHA1InWant = true
  allowFilter = true
`;

// Only the App pushes over HTTP, and it has no "workflows" permission. A new branch is compared
// with the default branch as it is now, so it can be refused for a change that it did not make.
const PRE_RECEIVE = `#!/bin/sh
if [ -n "$REJECTION" ]; then
  printf '%s\\n' "$REJECTION" >&2
  exit 1
fi

while read -r old new ref; do
  [ "$new" = ${NO_COMMIT} ] && continue
  [ "$old" = ${NO_COMMIT} ] && old=HEAD

  path=$({
    git diff --name-only "$old" "$new" -- .github/workflows
    git log --format= --name-only "$new" --not --all -- .github/workflows
  } | head -n 1)

  if [ -n "$path" ]; then
    printf 'refusing to allow a GitHub App to create or update workflow \`%s\` ' "$path" >&2
    echo 'without \`workflows\` permission' >&2
    exit 1
  fi
done
`;

async function initialise(repo, files, message) {
  await mkdir(join(repo.gitDir, "hooks"), { recursive: true });
  await git(repo, ["init", "--quiet", "--bare", "--template=", "-b", repo.defaultBranch]);
  await appendFile(join(repo.gitDir, "config"), CONFIG);
  await writeFile(join(repo.gitDir, "hooks", "pre-receive"), PRE_RECEIVE, { mode: 0o755 });

  const sha = await writeCommit(repo, { files, message, by: "maintainer" });
  await git(repo, ["update-ref", "HEAD", sha]);
  repo.tips.set(repo.defaultBranch, sha);
}

export async function createRepository(hub, options) {
  const {
    name = "widgets",
    owner = hub.app.owner,
    files = { "README.md": `# ${name}\n` },
    message = "Initial commit",
    defaultBranch = "main",
    visibility = "private",
    draftsUnsupported = false,
    signsCommits = true,
    people = {},
  } = options;
  if (findRepository(hub, owner, name)) throw new Error(`${owner}/${name} already exists.`);

  const repo = {
    hub,
    id: 500_001 + hub.repositories.length,
    name,
    owner,
    fullName: `${owner}/${name}`,
    installationId: installationFor(hub, owner).id,
    gitDir: join(hub.dir, owner, `${name}.git`),
    defaultBranch,
    visibility,
    draftsUnsupported,
    signsCommits,
    people: { maintainer: "write", ...people },
    labels: [],
    issues: [],
    pulls: [],
    pushes: [],
    tips: new Map(),
    lastChange: Promise.resolve(),
    pushRejection: null,
    rulesets: [],
    mergesComputed: new Set(),
    onPullHead: () => {},
    workflows: [],
    workflowRuns: [],
    checkSuites: [],
    checkRuns: [],
    statuses: [],
  };
  hub.repositories.push(repo);

  await initialise(repo, files, message);
  return repo;
}
