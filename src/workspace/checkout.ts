import { randomBytes } from "node:crypto";
import { basename, join } from "node:path";
import type { Sandbox } from "../sandbox/sandbox.js";
import type { DependencyCache } from "./cache.js";
import { confineFiles } from "./confined-files.js";
import { removeDirectory, replaceFile } from "./disk.js";
import { fillSubmodules } from "./fill-submodules.js";
import { objectId, type Repository } from "./host-git.js";
import type { Mirror } from "./mirror.js";
import { addDependencies, populate } from "./populate.js";
import type { Refs } from "./refs.js";
import { restoreFiles } from "./restore.js";
import { runCommand } from "./run-command.js";
import { search } from "./search.js";
import { createServiceData, serviceDataOf } from "./service-data.js";
import { createSite, readOnly, runScript, type Site } from "./site.js";
import { listUnrecorded, takeSnapshot } from "./snapshot.js";
import type { Submodule, Submodules } from "./submodules.js";
import type { Tracking } from "./tracking.js";
import { type Holder, transfer } from "./transfer.js";
import { listSubmodules, overlaps, pathInTree, treeOf } from "./tree-files.js";
import type { Checkout, Donor, Equipment, Identity, Workspace } from "./workspace.js";

interface Run {
  runDir: string;
  sandbox: Sandbox;
  mirror: Mirror;
  /** The run's history. */
  repository: Repository;
  identity: Identity;
  cache: DependencyCache;
  refs: Refs;
  submodules: Submodules;
  /** By donor, for all of the workspace's histories. */
  supplies: WeakMap<Donor, () => Supply>;
  /** Known once something has been fetched. */
  origin(): string | undefined;
}

interface CheckoutState {
  readonly site: Site;
  readonly equipment: Equipment;
  tracking: Tracking;
}

/** What a donor gives. */
interface Supply {
  holder: Holder;
  /** Says which of the holder's files are tracked, and so are no dependencies. */
  commit: string;
  equipment: Equipment;
  /** The folder of its services' data. An entry of the cache has none. */
  serviceData?: string;
}

/** These decide about other files too. */
const RULE_FILES = [".gitignore", ".gitmodules"];

/** Writes the worktree's files directly, so that nothing a command configured there is read. */
const MOVE_HEAD = `
worktree=$REPOSITORY/worktrees/workspace
rm -rf "$worktree/HEAD" "$worktree/index" "$worktree/index.lock"
echo "$COMMIT" > "$worktree/HEAD"
GIT_INDEX_FILE=$worktree/index git read-tree "$COMMIT"
`;

export function createCheckouts(run: Run): Pick<Workspace, "checkout" | "cachedDonor"> {
  const { supplies } = run;

  function supplyOf(donor: Donor): Supply {
    const supply = supplies.get(donor);
    if (!supply) throw new Error("Dependencies can come only from a donor of the same workspace.");
    return supply();
  }

  return {
    async checkout(commit, options) {
      const donor = options?.dependenciesFrom && supplyOf(options.dependenciesFrom);
      const equipment = {
        toolchains: options?.toolchains ?? donor?.equipment.toolchains ?? [],
        env: options?.env ?? donor?.equipment.env ?? {},
        services: options?.services ?? donor?.equipment.services ?? [],
      };

      const state = { ...(await createState(run, commit, donor)), equipment };
      await createServiceData(state.site, equipment.services, donor?.serviceData);

      const checkout = checkoutOf(run, state, supplyOf);
      supplies.set(checkout, () => ({
        holder: state.site,
        commit: state.tracking.head,
        equipment,
        serviceData: serviceDataOf(state.site),
      }));
      return checkout;
    },

    async cachedDonor(commit, entry, toolchains, env = {}, services = []) {
      const dir = newDirectory(run);
      const holder = await run.cache.borrow(entry, dir);
      if (!holder) return undefined;

      const donor = { dispose: () => removeDirectory(dir) };
      supplies.set(donor, () => ({ holder, commit, equipment: { toolchains, env, services } }));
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
): Promise<Omit<CheckoutState, "equipment">> {
  const tree = await treeOf(run.repository, commit);
  const submodules = await listSubmodules(run.repository, tree);

  const site = await createSite(run.sandbox, newDirectory(run), {
    history: join(run.repository.dir, "objects"),
    mirror: run.mirror.objectsDir,
  });

  // No command has run here yet, so the host may still write.
  const refs = await run.refs.packedFor(run.repository, commit);
  await replaceFile(join(site.repository.source, "packed-refs"), refs);

  await populate(site, {
    commit,
    identity: run.identity,
    origin: run.origin(),
    shallowCommits: await run.mirror.shallowCommits(),
    donor,
  });

  const filledIn = async (it: string): Promise<Submodule[]> =>
    (await run.submodules.of(run.repository, it)).found;
  const found = await filledIn(tree);
  const hasSome = donor && found.length > 0;
  await fillSubmodules(
    site,
    found,
    hasSome ? { holder: donor.holder, submodules: await filledIn(donor.commit) } : undefined,
  );

  return {
    site,
    tracking: { head: commit, previous: tree, current: tree, submodules, indexed: true },
  };
}

function checkoutOf(
  { repository: history, cache, submodules: fetched }: Run,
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
    run: (command, options) => runCommand(site, state.equipment, command, options),
    search: (query, path, options) => search(site, files, query, path, options),

    snapshot: (paths, forced = []) =>
      inTurn(async () => {
        const hasRules = paths?.some((path) => RULE_FILES.includes(basename(path)));
        const scope = scopeOf(hasRules ? undefined : paths);
        const snapshot = await takeSnapshot(site, history, lendTracking(), scope, forced);
        if (!snapshot.ok) return snapshot;

        const { tree } = snapshot;
        const { head, submodules: had } = state.tracking;
        const submodules = had.length > 0 ? await listSubmodules(history, tree) : had;
        state.tracking = { head, previous: tree, current: tree, submodules, indexed: true };
        return snapshot;
      }),

    unrecorded: (paths) => inTurn(() => listUnrecorded(site, paths)),

    restore: (tree, paths) =>
      inTurn(async () => {
        if (paths?.length === 0) return;
        const scope = scopeOf(paths);
        state.tracking = await restoreFiles(site, history, lendTracking(), tree, scope);

        const { found } = await fetched.of(history, state.tracking.current);
        await fillSubmodules(
          site,
          found.filter(({ path }) => overlaps(scope, path)),
        );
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
