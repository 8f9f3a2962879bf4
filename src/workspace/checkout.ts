import { randomBytes } from "node:crypto";
import { basename, join } from "node:path";
import type { CommandResult, Sandbox } from "../sandbox/sandbox.js";
import type { Toolchain } from "../sandbox/toolchains.js";
import type { DependencyCache } from "./cache.js";
import { confineFiles } from "./confined-files.js";
import { removeDirectory } from "./disk.js";
import { objectId, type Repository } from "./host-git.js";
import type { Mirror } from "./mirror.js";
import { addDependencies, populate } from "./populate.js";
import { restoreFiles } from "./restore.js";
import { search } from "./search.js";
import { createSite, readOnly, runScript, type Site } from "./site.js";
import { takeSnapshot } from "./snapshot.js";
import type { Tracking } from "./tracking.js";
import { type Holder, transfer } from "./transfer.js";
import { listSubmodules, pathInTree, treeOf } from "./tree-files.js";
import type { Checkout, Donor, Identity, RunOptions, Workspace } from "./workspace.js";

interface Run {
  runDir: string;
  sandbox: Sandbox;
  mirror: Mirror;
  /** The run's history. */
  repository: Repository;
  identity: Identity;
  cache: DependencyCache;
  /** Known once something has been fetched. */
  origin(): string | undefined;
}

interface CheckoutState {
  readonly site: Site;
  readonly toolchains: readonly Toolchain[];
  tracking: Tracking;
}

/** What a donor gives. */
interface Supply {
  holder: Holder;
  /** Says which of the holder's files are tracked, and so are no dependencies. */
  commit: string;
  toolchains: readonly Toolchain[];
}

/** Writes the worktree's files directly, so that nothing a command configured there is read. */
const MOVE_HEAD = `
worktree=$REPOSITORY/worktrees/workspace
rm -rf "$worktree/HEAD" "$worktree/index" "$worktree/index.lock"
echo "$COMMIT" > "$worktree/HEAD"
GIT_INDEX_FILE=$worktree/index git read-tree "$COMMIT"
`;

export function createCheckouts(run: Run): Pick<Workspace, "checkout" | "cachedDonor"> {
  const supplies = new WeakMap<Donor, () => Supply>();

  function supplyOf(donor: Donor): Supply {
    const supply = supplies.get(donor);
    if (!supply) throw new Error("Dependencies can come only from a donor of the same workspace.");
    return supply();
  }

  return {
    async checkout(commit, options) {
      const donor = options?.dependenciesFrom && supplyOf(options.dependenciesFrom);
      const toolchains = options?.toolchains ?? donor?.toolchains ?? [];

      const state = { ...(await createState(run, commit, donor)), toolchains };
      const checkout = checkoutOf(run, state, supplyOf);
      supplies.set(checkout, () => ({
        holder: state.site,
        commit: state.tracking.head,
        toolchains,
      }));
      return checkout;
    },

    async cachedDonor(commit, entry, toolchains) {
      const dir = newDirectory(run);
      const holder = await run.cache.borrow(entry, dir);
      if (!holder) return undefined;

      const donor = { dispose: () => removeDirectory(dir) };
      supplies.set(donor, () => ({ holder, commit, toolchains }));
      return donor;
    },
  };
}

/** Short, because without a sandbox it is part of the paths of sockets in the temporary directory. */
function newDirectory({ runDir }: Run): string {
  return join(runDir, randomBytes(4).toString("hex"));
}

async function createState(
  run: Run,
  commit: string,
  donor: Supply | undefined,
): Promise<Omit<CheckoutState, "toolchains">> {
  const tree = await treeOf(run.repository, commit);
  const submodules = await listSubmodules(run.repository, tree);

  const site = await createSite(run.sandbox, newDirectory(run), {
    history: join(run.repository.dir, "objects"),
    mirror: run.mirror.objectsDir,
  });

  await populate(site, {
    commit,
    identity: run.identity,
    origin: run.origin(),
    shallowCommits: await run.mirror.shallowCommits(),
    donor,
  });
  return {
    site,
    tracking: { head: commit, previous: tree, current: tree, submodules, indexed: true },
  };
}

function checkoutOf(
  { repository: history, cache }: Run,
  state: CheckoutState,
  supplyOf: (donor: Donor) => Supply,
): Checkout {
  const { site } = state;
  const files = confineFiles(site.work.source, { aliases: [site.sandbox.locate(site.work)] });
  const inTurn = createQueue();

  /** For a script that may change the index, and may not get to its end. */
  function lendTracking(): Tracking {
    const { tracking } = state;
    state.tracking = { ...tracking, indexed: false };
    return tracking;
  }

  return {
    files,
    root: site.sandbox.locate(site.work),
    run: (command, options) => runCommand(state, command, options),
    search: (query, path, options) => search(site, files, query, path, options),

    snapshot: (paths) =>
      inTurn(async () => {
        // Ignore rules decide about other files too.
        const hasRules = paths?.some((path) => basename(path) === ".gitignore");
        const scope = scopeOf(hasRules ? undefined : paths);
        const snapshot = await takeSnapshot(site, history, lendTracking(), scope);
        if (snapshot.ok) {
          const { tree } = snapshot;
          state.tracking = { ...state.tracking, previous: tree, current: tree, indexed: true };
        }
        return snapshot;
      }),

    restore: (tree, paths) =>
      inTurn(async () => {
        if (paths?.length === 0) return;
        state.tracking = await restoreFiles(site, history, lendTracking(), tree, scopeOf(paths));
      }),

    moveHead: (commit) =>
      inTurn(async () => {
        // Throws for a commit that the history lacks.
        await treeOf(history, commit);
        await moveHead(site, commit);
        state.tracking = { ...state.tracking, head: commit };
      }),

    takeDependencies: (donor, paths) =>
      inTurn(async () => {
        await addDependencies(site, paths);
        return transfer(site.sandbox, supplyOf(donor).holder, site, paths);
      }),

    saveToCache: (entry) => cache.save(entry, site),
    restoreFromCache: (entry) => cache.restore(entry, site),

    dispose: () => inTurn(() => removeDirectory(site.dir)),
  };
}

function runCommand(
  { site, toolchains }: CheckoutState,
  command: string,
  options: RunOptions,
): Promise<CommandResult> {
  const { sandbox } = site;
  const home = sandbox.locate(site.home);

  return sandbox.run({
    script: command,
    mounts: [site.work, site.home, site.temp, site.repository, ...site.borrowed],
    cwd: sandbox.locate(site.work),
    toolchains,
    programs: [`${home}/.venv/bin`, `${home}/.local/bin`],
    env: {
      HOME: home,
      UV_PROJECT_ENVIRONMENT: `${home}/.venv`,
      // Java takes the home directory from /etc/passwd.
      MAVEN_OPTS: `-Duser.home=${home}`,
      TMPDIR: sandbox.locate(site.temp),
      // Otherwise git would, once .git is deleted, find a repository around the data directory.
      ...(sandbox.kind === "none" && { GIT_CEILING_DIRECTORIES: site.dir }),
    },
    ...options,
  });
}

/** A failure is ignored: it means that a command wrecked a repository which only commands use. */
async function moveHead(site: Site, commit: string): Promise<void> {
  await runScript(site, {
    script: MOVE_HEAD,
    mounts: [readOnly(site.work), readOnly(site.snapshots), site.repository],
    env: { COMMIT: objectId(commit), REPOSITORY: site.sandbox.locate(site.repository) },
  });
}

/** The paths as git spells them. Everything is `["."]`. */
function scopeOf(paths: readonly string[] = ["."]): string[] {
  const scope = paths.map((path) => {
    const normal = path === "" ? undefined : pathInTree(path);
    if (normal === undefined) throw new Error(`Not a path in a checkout: ${JSON.stringify(path)}`);
    return normal;
  });
  return scope.includes(".") ? ["."] : scope;
}

/** Runs tasks one after another. Each builds on the state that the last one left. */
function createQueue(): <T>(task: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();

  return (task) => {
    const result = last.then(task);
    last = result.catch(() => {});
    return result;
  };
}
