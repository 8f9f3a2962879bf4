import { createHash } from "node:crypto";
import { isIP } from "node:net";
import { join } from "node:path";
import { unescape as percentDecode } from "node:querystring";
import { UserError } from "../../domain/errors.js";
import { type AllowedHost, endpointOf, parseHttpUrl } from "../../sandbox/hosts.js";
import type { Login } from "../../sandbox/logins.js";
import { homeOf, textOf } from "../../sandbox/operator-files.js";
import type { Registries } from "../../sandbox/registries.js";

/** A token can look like anything, so a part of a path is shown only if it is made of these. */
const USUAL_WORDS = new Set(
  `all api artifactory basic cache cargo central content crates default dev gems go golang goproxy
  group groups hosted index internal io java libs local main maven mirror nexus node npm npmjs org
  packages packaging private prod projects proxy public pypi python registry release releases remote
  repo repos repositories repository root ruby rubygems rust simple snapshots virtual web`.split(
    /\s+/,
  ),
);

/** Where an ecosystem's packages come from: the operator's mirror, or else the public registry. */
export interface Registry extends Pick<Registries, "hosts" | "env" | "homeFiles"> {
  /** The PEM files that the operator's own tools are set to trust. */
  certificateFiles: (string | undefined)[];
  /** For hosts that only a repository names. They count where the operator allows the host. */
  logins?: Login[];
}

/** A registry's URL as commands may see it. What was left out is in `login`. */
export type RegistryUrl = URL & { login: Login };

/** `setting` is distinct for each registry. The error leaves the URL out, as it may hold a secret. */
export function registryUrl(setting: string, text: string): RegistryUrl {
  const given = parseHttpUrl(text);
  if (!given) throw new UserError(`${setting} must be an http:// or https:// URL.`);

  const placeholder = `forge-${createHash("sha256").update(setting).digest("hex").slice(0, 6)}`;
  const parts = given.pathname.split("/").map((part) => (isUsual(part) ? part : placeholder));
  const shown = new URL(given.origin + parts.join("/"));

  const { username, password } = given;
  const authorization =
    username || password ? basic(percentDecode(username), percentDecode(password)) : undefined;
  const login = { url: new URL(given.origin + given.pathname), shown, authorization };

  return Object.assign(new URL(shown), { login });
}

function isUsual(part: string): boolean {
  const words = part.replace(/\b(maven|v)\d\b/, "api").split(/[-_.+]/);
  return words.every((word) => word === "" || USUAL_WORDS.has(word));
}

export function basic(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;
}

/** `stored` is a login from the tool's own settings. One in the URL outranks it. */
export function configuredHost(url: RegistryUrl, stored?: Partial<Login>): AllowedHost {
  const authorization = url.login.authorization ?? stored?.authorization;
  const login = { ...stored, ...url.login, authorization };
  const isPrivate = authorization !== undefined || login.url.href !== login.shown.href;

  return { ...endpointOf(url), mayBeLocal: true, ...(isPrivate && { login }) };
}

export function listedHost(entry: string): AllowedHost {
  const url = parseHttpUrl(withScheme(entry.trim()));
  if (!url || url.hostname.includes("*")) {
    const shown = JSON.stringify(entry.slice(entry.lastIndexOf("@") + 1));
    throw new UserError(`The allowed host ${shown} must be a name or name:port, with no wildcard.`);
  }

  const endpoint = endpointOf(url);
  const { login } = registryUrl("FORGE_REGISTRIES", url.href);
  return {
    ...endpoint,
    mayBeLocal: endpoint.host === "localhost" || isIP(endpoint.host) !== 0,
    // Only a repository names this address to a command, so nothing in it needs a placeholder.
    ...(login.authorization && { login: { ...login, shown: login.url } }),
  };
}

/** What the operator's `.netrc` has for this very host. */
export function netrcLogin(env: NodeJS.ProcessEnv, { hostname }: URL): Partial<Login> {
  const text = textOf(env.NETRC ?? join(homeOf(env), ".netrc")).replace(/^\s*#.*/gm, "");
  const entry = text
    .split(/(?:^|\s)(?:machine|default)\s+/)
    .find((it) => it.split(/\s/)[0]?.toLowerCase() === hostname);

  function field(name: string): string {
    const [, quoted, bare] = new RegExp(`\\s${name}\\s+(?:"(.*?)"|(\\S+))`).exec(entry ?? "") ?? [];
    return quoted ?? bare ?? "";
  }
  return entry ? { authorization: basic(field("login"), field("password")) } : {};
}

export function withScheme(text: string): string {
  return text.includes("://") ? text : `https://${text}`;
}

export function withoutFinalSlash(url: URL): string {
  return url.href.replace(/\/$/, "");
}
