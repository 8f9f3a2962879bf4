import type { AllowedHost } from "./hosts.js";
import type { Login } from "./logins.js";
import type { Upstream } from "./upstream.js";

/** What commands with network may reach, and how their package managers find it. */
export interface Registries {
  hosts: AllowedHost[];
  /** Given to every command, since offline caches are keyed by registry. Holds no credential. */
  env: Record<string, string>;
  /** Settings that only a file can give, by their path below `HOME`. They hold no credential. */
  homeFiles?: Record<string, string>;
  /** A PEM bundle, when the operator trusts certificate authorities of their own. */
  certificates?: string;
  /** With which the proxy answers for the hosts that have a login. `certificates` vouches for it. */
  identity?: { cert: string; key: string };
  upstream?: Upstream;
}

export function loginsOf({ hosts }: Pick<Registries, "hosts">): Login[] {
  return hosts.flatMap(({ login }) => login ?? []);
}
