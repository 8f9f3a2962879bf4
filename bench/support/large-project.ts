// A Node project of 10,000 files on the stand-in, and what bare git does with it.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { execa } from "execa";
import { git } from "../../test/support/git.js";
import { gitEnv } from "../../test/support/github/model/git.js";
import { moduleText, seeded } from "./generated-code.js";
import type { Registry } from "./registry.js";
import type { Repository, Stage } from "./stage.js";

export const FILES = 10_000;
const AVERAGE_BYTES = 3000;

/** Twenty files to a folder, of which every fifth is a test. */
export function pathOf(index: number): string {
  const folder = `src/area${Math.floor(index / 400)}/part${Math.floor(index / 20) % 20}`;
  return `${folder}/${index % 5 === 4 ? `file${index - 1}.test` : `file${index}`}.js`;
}

function* importCommands(): Generator<string> {
  const random = seeded(2);
  yield "commit refs/seed\ncommitter Bench <bench@localhost> 0 +0000\ndata 4\nSeed\n";
  yield "from refs/heads/main\n";

  for (let index = 0; index < FILES; index++) {
    const imports = [1, 2, 3].map(() => `../../../${pathOf(random(FILES / 5) * 5)}`);
    const text = moduleText(random, imports, random(2 * AVERAGE_BYTES));
    yield `M 100644 inline ${pathOf(index)}\ndata ${text.length}\n${text}\n`;
  }
}

/** `config` is its forge.yml. */
export async function createLargeProject(
  { github }: Stage,
  registry: Registry,
  config = "",
): Promise<Repository> {
  const repo = await github.createRepository({
    name: "large",
    files: { ...registry.manifests, ".gitignore": "node_modules\n", ".github/forge.yml": config },
  });

  await execa("git", ["fast-import", "--quiet"], {
    cwd: repo.gitDir,
    input: [...importCommands()].join(""),
  });
  await repo.push({ from: "refs/seed", files: { "README.md": "# Large\n" } });
  return repo;
}

export interface BareGit {
  worktree: string;
  /** Fetches over HTTP, adds the worktree and copies the dependencies into it. */
  checkOut(): Promise<unknown>;
  snapshot(): Promise<unknown>;
  remove(): Promise<unknown>;
}

/** Needs Forge to have run, since it borrows the token that the stand-in gave Forge. */
export async function openBareGit(
  { dir, github }: Stage,
  repo: Repository,
  registry: Registry,
): Promise<BareGit> {
  const [mirror, worktree] = [join(dir, "bare.git"), join(dir, "bare-worktree")];
  git(dir, "init", "--quiet", "--bare", mirror);

  const token = github.tokens.findLast(({ permissions }) => permissions.contents);
  const header = `Authorization: Basic ${btoa(`x-access-token:${token.token}`)}`;
  const env = {
    ...gitEnv(),
    ...{ GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "http.extraheader", GIT_CONFIG_VALUE_0: header },
    ...{ URL: repo.cloneUrl, WORKTREE: worktree, DEPENDENCIES: registry.nodeModules },
  };
  const sh = (cwd: string, script: string): Promise<unknown> =>
    promisify(execFile)("sh", ["-ec", script], { cwd, env });

  const fetch = 'git fetch --quiet --no-tags --no-auto-gc "$URL" +main:main';
  await sh(mirror, fetch);

  return {
    worktree,
    checkOut: () =>
      sh(
        mirror,
        `${fetch}
         git worktree add --quiet --detach "$WORKTREE" main
         cp -a "$DEPENDENCIES" "$WORKTREE"`,
      ),
    snapshot: () => sh(worktree, "git add -A; git write-tree"),
    remove: () => sh(mirror, 'rm -rf "$WORKTREE"; git worktree prune'),
  };
}
