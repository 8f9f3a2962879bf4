import { resolve } from "node:path";
import { type Environment, hostEnvironment, inherited, spawnGit } from "./host-git.js";
import type { Remote } from "./workspace.js";

/** A remote could not be read. The message is one line, with git's reason and no credential. */
export class RemoteError extends Error {
  override readonly name = "RemoteError";

  constructor(
    message: string,
    /** The server refused the token, or said that there is no such repository. */
    readonly denied = false,
  ) {
    super(message);
  }
}

export const NO_ACCESS =
  /returned error: 40[134]|Authentication failed|could not read Username|repository '.{1,500}' not found|permission denied/i;

/** Long enough for the first fetch of a large repository. A stalled transfer ends much sooner. */
export const TRANSFER_DEADLINE_MS = 30 * 60_000;
const LISTING_DEADLINE_MS = 2 * 60_000;
const STALL_SECONDS = 120;

const PROXY_VARIABLES = ["http_proxy", "https_proxy", "all_proxy", "no_proxy"].flatMap((name) => [
  name,
  name.toUpperCase(),
]);
const CA_VARIABLES = [
  "GIT_SSL_CAINFO",
  "GIT_SSL_CAPATH",
  "GIT_PROXY_SSL_CAINFO",
  "SSL_CERT_FILE",
  "SSL_CERT_DIR",
  "CURL_CA_BUNDLE",
];

/** Git's own advice on these does not help, since Forge's git reads no personal settings. */
const LOCAL_FAULTS: readonly (readonly [sign: RegExp, reason: string])[] = [
  [
    /dubious ownership/,
    "The repository belongs to another user. Run Forge as that user, or on a clone of your own.",
  ],
  [
    /lazy fetching disabled|from promisor remote/,
    'The repository is a partial clone. Run "git fetch --refetch --no-filter" in it first.',
  ],
];

/** The URL, or the absolute path. Neither can be taken for an option. */
export function addressOf(remote: Remote): string {
  return isLocal(remote) ? resolve(remote.url) : remote.url;
}

export function isLocal(remote: Remote): boolean {
  return !/^[a-z]+:\/\//i.test(remote.url);
}

function basicCredentials(token: string): string {
  return Buffer.from(`x-access-token:${token}`).toString("base64");
}

/** The whole environment of a git command that talks to `remote`. */
export function remoteEnvironment(remote: Remote): Environment {
  const env = {
    ...hostEnvironment(),
    ...inherited([...PROXY_VARIABLES, ...CA_VARIABLES]),
    GIT_ALLOW_PROTOCOL: "https:http:file",
    GIT_HTTP_LOW_SPEED_LIMIT: "1",
    GIT_HTTP_LOW_SPEED_TIME: String(STALL_SECONDS),
  };
  if (!remote.token) return env;

  return {
    ...env,
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: `http.${addressOf(remote)}.extraheader`,
    GIT_CONFIG_VALUE_0: `Authorization: Basic ${basicCredentials(remote.token)}`,
  };
}

/** Git's messages without its hints, and without the token, which a server may have echoed. */
export function messageLines(remote: Remote, output: string): string[] {
  const secrets = remote.token ? [basicCredentials(remote.token), remote.token] : [];

  return secrets
    .reduce((text, secret) => text.replaceAll(secret, "[redacted]"), output)
    .split(/[\r\n]/)
    .map((line) => line.replace(/^(remote|fatal|error):/, "").trim())
    .filter((line) => line !== "" && !line.startsWith("hint:"));
}

export function remoteError(remote: Remote, action: string, output: string): RemoteError {
  const reason =
    LOCAL_FAULTS.find(([sign]) => sign.test(output))?.[1] ??
    messageLines(remote, output).slice(0, 2).join(" ").slice(0, 500);
  return new RemoteError(`Could not ${action}: ${reason}`, NO_ACCESS.test(output));
}

/** The remote's branches that start with `prefix`, without `refs/heads/`. */
export async function listBranches(remote: Remote, prefix: string): Promise<string[]> {
  return [...(await listRefs(remote, ["--heads"])).keys()]
    .map((ref) => ref.slice("refs/heads/".length))
    .filter((branch) => branch.startsWith(prefix));
}

/** Each one's id, by its full name. `options` are those of `git ls-remote`. */
export async function listRefs(
  remote: Remote,
  options: readonly string[],
): Promise<Map<string, string>> {
  // From the root, so that no repository around Forge's own directory lends its configuration.
  const result = await spawnGit("/", ["ls-remote", ...options, addressOf(remote)], {
    env: remoteEnvironment(remote),
    timeoutMs: LISTING_DEADLINE_MS,
  });
  if (result.exitCode !== 0) throw remoteError(remote, "list the branches", result.stderr);

  const lines = result.stdout.toString().matchAll(/^([0-9a-f]{40})\t(\S+)$/gm);
  return new Map([...lines].map(([, id = "", ref = ""]) => [ref, id]));
}
