// The host fetches a commit's submodules into the mirror, from where checkouts fill them.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Repository, splitFields, tryGit } from "./host-git.js";
import type { Mirror } from "./mirror.js";
import { isLocal, RemoteError } from "./remote.js";
import { listFiles } from "./tree-files.js";
import type { MissingSubmodule, Remote, TreeEntry } from "./workspace.js";

const MOST_SUBMODULES = 200;
const DEEPEST = 5;

/** A submodule whose commit is in the mirror. Its path is from the checkout's root. */
export interface Submodule {
  path: string;
  commit: string;
}

export interface Submodules {
  /** `trusted` is the default branch's commit: only what it names is read with a token. */
  fetch(remote: Remote, commit: string, trusted: string | undefined): Promise<void>;
  /** Each before those inside it. */
  of(
    repository: Repository,
    tree: string,
  ): Promise<{ found: Submodule[]; missing: MissingSubmodule[] }>;
}

/** A commit whose submodules are wanted. */
interface Parent {
  remote: Remote;
  commit: string;
  /** The commit whose `.gitmodules` says which repositories may be read with a token. */
  trusted: string | undefined;
  depth: number;
}

export function openSubmodules(mirror: Mirror, history: Repository): Submodules {
  const fetched = new Set<string>();
  /** By commit. */
  const failures = new Map<string, string>();

  async function fetchBelow(root: Remote, parent: Parent): Promise<void> {
    const links = (await linksIn(history, parent.commit)).filter(
      ({ oid }) => !fetched.has(oid) && !failures.has(oid),
    );
    if (links.length === 0) return;

    const urls = await urlsIn(history, parent.commit);
    const vouched = parent.trusted ? [...(await urlsIn(history, parent.trusted)).values()] : [];

    for (const { path, oid } of links) {
      const url = urls.get(path);
      const isVouched = url !== undefined && vouched.includes(url);
      const isTooMany = parent.depth >= DEEPEST || fetched.size + failures.size >= MOST_SUBMODULES;

      const sources = isTooMany
        ? "there are too many submodules"
        : isLocal(root)
          ? checkedOut(parent.remote, path)
          : await onSameHost(root, parent.remote, url, isVouched);
      const remote = typeof sources === "string" ? sources : await fetchFrom(mirror, sources, oid);

      if (typeof remote === "string") failures.set(oid, remote);
      else {
        fetched.add(oid);
        const trusted = isVouched ? oid : undefined;
        await fetchBelow(root, { remote, commit: oid, trusted, depth: parent.depth + 1 });
      }
    }
  }

  async function of(repository: Repository, tree: string): ReturnType<Submodules["of"]> {
    const found: Submodule[] = [];
    const missing: MissingSubmodule[] = [];

    async function visit(folder: string, commit: string): Promise<void> {
      for (const link of await linksIn(repository, commit)) {
        const path = folder + link.path;

        if (fetched.has(link.oid) && found.length < MOST_SUBMODULES) {
          found.push({ path, commit: link.oid });
          await visit(`${path}/`, link.oid);
        } else missing.push({ path, reason: failures.get(link.oid) ?? "it was not fetched" });
      }
    }

    await visit("", tree);
    return { found, missing };
  }

  return {
    fetch: (remote, commit, trusted) => fetchBelow(remote, { remote, commit, trusted, depth: 0 }),
    of,
  };
}

export function describeMissing({ path, reason }: MissingSubmodule): string {
  return `The submodule ${path} is empty: ${reason.replace(/\.$/, "")}.`;
}

/** Where to try, or why there is no such place. */
type Sources = Remote[] | string;

function checkedOut(parent: Remote, path: string): Sources {
  const url = join(parent.url, path);
  return existsSync(join(url, ".git"))
    ? [{ url }]
    : 'it is not checked out. Run "git submodule update --init --recursive"';
}

async function onSameHost(
  root: Remote,
  parent: Remote,
  written: string | undefined,
  isVouched: boolean,
): Promise<Sources> {
  if (written === undefined) return ".gitmodules gives no URL for it";

  const home = new URL(root.url);
  const name = repositoryAt(home, written, parent.url);
  if (!name) return `Forge fetches submodules only from ${home.host}`;

  // Anyone can name a repository in a pull request, and then have its tests print it.
  const url = `${home.origin}/${name}.git`;
  const token = (isVouched && (await root.tokenFor?.(name))) || root.token;
  return token ? [{ url, token }, { url }] : [{ url }];
}

/** `owner/name`, if the URL, in any of git's spellings, is that of a repository on `home`. */
export function repositoryAt(home: URL, written: string, parentUrl: string): string | undefined {
  const text = written.replace(/^([\w.-]+@[\w.-]+):\/?/, "ssh://$1/");
  const base = /^\.\.?\//.test(text) ? `${parentUrl}/` : undefined;
  if (!URL.canParse(text, base)) return undefined;

  const { protocol, host, hostname, pathname } = new URL(text, base);
  const isHome = /^https?:$/.test(protocol)
    ? host.replace(/^www\./, "") === home.host
    : /^(?:git|ssh|git\+ssh):$/.test(protocol) && hostname.toLowerCase() === home.hostname;

  return isHome ? /^\/([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(pathname)?.[1] : undefined;
}

/** The remote that gave the commit, or why none did. */
async function fetchFrom(
  mirror: Mirror,
  sources: Remote[],
  commit: string,
): Promise<Remote | string> {
  let reason = "";

  for (const remote of sources) {
    try {
      if (await mirror.ensureCommit(remote, commit)) return remote;
      return `its repository lacks the commit ${commit}`;
    } catch (error) {
      if (!(error instanceof RemoteError)) throw error;
      reason ||= error.denied
        ? "it is not public. The App must be installed on it, and the default branch must name it"
        : error.message;
    }
  }
  return reason;
}

async function linksIn(repository: Repository, commit: string): Promise<TreeEntry[]> {
  return (await listFiles(repository, commit)).filter(({ type }) => type === "submodule");
}

/** By path. */
async function urlsIn(repository: Repository, commit: string): Promise<Map<string, string>> {
  const args = ["config", "-z", "--no-includes", "--blob", `${commit}:.gitmodules`, "--list"];
  const fields = splitFields((await tryGit(repository, args)).stdout.toString());
  const values = new Map(
    fields.map((it) => it.split("\n")).map(([key = "", it = ""]) => [key, it]),
  );

  return new Map(
    [...values].flatMap(([key, path]) => {
      const url = /^submodule\..*\.path$/.test(key) && values.get(key.replace(/path$/, "url"));
      return url ? [[path.replace(/\/$/, ""), url]] : [];
    }),
  );
}
