// The branches and tags that a checkout shows, as a person's clone would.
import { gitBytes, gitFact, hostEnvironment, type Repository, spawnGit } from "./host-git.js";
import type { Mirror } from "./mirror.js";
import { addressOf, isLocal, listRefs } from "./remote.js";
import type { Remote } from "./workspace.js";

const HEADS = "refs/heads/";
const TAGS = "refs/tags/";
const TRACKING = "refs/remotes/origin/";
const USUAL_BASES = ["HEAD", "main", "master"];

interface Tag {
  ref: string;
  /** The commit's own, unless the tag is annotated. */
  id: string;
  commit: string;
}

interface Listing {
  /** Each one's commit, by name. `HEAD` is the default branch. */
  branches: Map<string, string>;
  tags: Tag[];
}

export interface Refs {
  /** After a fetch of `commit`. Without `ref`, nothing newer is taken from a local repository. */
  follow(remote: Remote, commit: string, ref?: string): Promise<void>;
  defaultCommit(): string | undefined;
  /** A `packed-refs` file: the branches that have been fetched, and the tags up to `commit`. */
  packedFor(repository: Repository, commit: string): Promise<string>;
}

export function openRefs(mirror: Mirror, history: Repository): Refs {
  let listing: Listing | undefined;
  let branches: [name: string, commit: string][] = [];
  let tags: Tag[] = [];

  async function follow(remote: Remote, commit: string, ref?: string): Promise<void> {
    listing ??= await (isLocal(remote) ? listLocal(remote, mirror, !!ref) : list(remote, mirror));
    if (ref?.startsWith(HEADS)) listing.branches.set(ref.slice(HEADS.length), commit);

    const ids = [...listing.branches.values(), ...listing.tags.flatMap((it) => [it.id, it.commit])];
    const types = await typesOf(history, ids);

    // Only a tag of a commit that is here: any other would bring its future with it.
    const reached = listing.tags.filter((tag) => types.get(tag.commit) === "commit");
    const lacking = reached.filter(({ id }) => !types.has(id)).map(({ id }) => id);
    await mirror.fetchObjects(remote, lacking);
    tags = reached;

    const found: typeof branches = [];
    for (const [name, tip] of listing.branches) {
      const isBase = isLocal(remote) && USUAL_BASES.includes(name);
      const known = types.has(tip) ? tip : isBase && (await lastShared(remote, tip, commit));
      if (known) found.push([name, known]);
    }
    branches = found;
  }

  async function packedFor(repository: Repository, commit: string): Promise<string> {
    const input = [`^${commit}`, ...tags.map((tag) => tag.commit), ""].join("\n");
    const beyond = tags.length > 0 ? await gitFact(repository, ["rev-list", "--stdin"], input) : "";
    const later = new Set(beyond.toString().split("\n"));

    return [
      ...branches.map(([name, tip]) => `${tip} ${TRACKING}${name}\n`),
      ...tags.filter((tag) => !later.has(tag.commit)).map(({ id, ref }) => `${id} ${ref}\n`),
    ].join("");
  }

  return { follow, packedFor, defaultCommit: () => listing?.branches.get("HEAD") };
}

async function list(remote: Remote, mirror: Mirror): Promise<Listing> {
  const head = await mirror.fetch(remote, "HEAD");
  const refs = await listRefs(remote, ["--heads", "--tags"]);

  const branches = below(HEADS, refs);
  if (head) branches.set("HEAD", head);
  return { branches, tags: tagsIn(refs) };
}

/** A person's `origin` is their own origin's. Without one, their branches stand for it. */
async function listLocal(remote: Remote, mirror: Mirror, withTips: boolean): Promise<Listing> {
  const refs = await listRefs(remote, []);
  const tracked = below(TRACKING, refs);
  const own = [...below(HEADS, refs)].filter(
    ([name]) => tracked.size === 0 || USUAL_BASES.includes(name),
  );

  const branches = new Map([...own, ...tracked]);
  if (withTips) await mirror.fetchObjects(remote, [...new Set(branches.values())]);
  return { branches, tags: tagsIn(refs) };
}

/** Where a branch whose tip lies in the future was, as seen from `commit`. Empty if nowhere. */
async function lastShared(local: Remote, tip: string, commit: string): Promise<string> {
  const args = ["merge-base", tip, commit];
  const { stdout } = await spawnGit(addressOf(local), args, { env: hostEnvironment() });
  return stdout.toString().trim();
}

function below(prefix: string, refs: ReadonlyMap<string, string>): Map<string, string> {
  const found = [...refs].filter(([ref]) => ref.startsWith(prefix));
  return new Map(found.map(([ref, id]) => [ref.slice(prefix.length), id]));
}

function tagsIn(refs: ReadonlyMap<string, string>): Tag[] {
  return [...refs]
    .filter(([ref]) => ref.startsWith(TAGS) && !ref.endsWith("^{}"))
    .map(([ref, id]) => ({ ref, id, commit: refs.get(`${ref}^{}`) ?? id }));
}

/** By id, for the objects that are there. */
async function typesOf(history: Repository, ids: readonly string[]): Promise<Map<string, string>> {
  const input = ids.map((id) => `${id}\n`).join("");
  const output = await gitBytes(history, ["cat-file", "--batch-check"], { input });
  const found = output.toString().matchAll(/^(\w+) (\w+) \d+$/gm);

  return new Map([...found].map(([, id = "", type = ""]) => [id, type]));
}
