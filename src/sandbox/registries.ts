import { readFile } from "node:fs/promises";
import { isIP } from "node:net";
import { rootCertificates } from "node:tls";
import { UserError } from "../core/errors.js";
import { type AllowedHost, endpointOf, parseHttpUrl } from "./hosts.js";
import { cargoMirror, goProxySetting, mavenMirror, pipSetting } from "./mirror-settings.js";
import { type NpmSettings, readNpmSettings } from "./npm-settings.js";
import { readUpstream, type Upstream } from "./upstream.js";

const PUBLIC_NPM = "https://registry.npmjs.org/";
const PUBLIC_YARN = ["registry.yarnpkg.com", "repo.yarnpkg.com"];
const PUBLIC_PYPI = ["pypi.org", "files.pythonhosted.org"];
const PUBLIC_GO = ["proxy.golang.org", "sum.golang.org"];
const PUBLIC_CRATES = ["index.crates.io", "static.crates.io"];
const PUBLIC_MAVEN = ["repo.maven.apache.org", "repo1.maven.org"];

/** Cloudsmith, Gemfury and packagecloud can take a token in the path, where it cannot be left out. */
const TOKEN_IN_PATH =
  /^(?:dl\.cloudsmith\.io\/(?!public\/|basic\/)|[\w-]+\.fury\.io\/[^/]+\/(?!simple\b)[^/]|packagecloud\.io\/priv\/)/;

/** What commands with network may reach, and how their package managers find it. */
export interface Registries {
  hosts: AllowedHost[];
  /** Given to every command, since offline caches are keyed by registry. Holds no credential. */
  env: Record<string, string>;
  /** Settings that only a file can give, by their path below `HOME`. They hold no credential. */
  homeFiles?: Record<string, string>;
  /** A PEM bundle, when the operator trusts certificate authorities of their own. */
  certificates?: string;
  upstream?: Upstream;
}

type Ecosystem = Pick<Registries, "hosts" | "env" | "homeFiles">;

/**
 * Reads the operator's machine, never a repository. Each of `extraHosts` is a name (for port 443),
 * `name:port` or a URL.
 */
export async function discoverRegistries(
  env: NodeJS.ProcessEnv,
  extraHosts: string[],
): Promise<Registries> {
  const npm = await readNpmSettings(env);
  const ecosystems = [javascript(npm, env), python(env), go(env), rust(env), maven(env)];
  const others = [...PUBLIC_CRATES, ...PUBLIC_MAVEN, ...extraHosts].map(listedHost);

  return {
    hosts: [...ecosystems.flatMap((each) => each.hosts), ...others],
    env: Object.fromEntries(ecosystems.flatMap((each) => Object.entries(each.env))),
    homeFiles: Object.fromEntries(ecosystems.flatMap((it) => Object.entries(it.homeFiles ?? {}))),
    certificates: await bundle([
      ...[npm.cafile, env.NODE_EXTRA_CA_CERTS, env.SSL_CERT_FILE, env.CARGO_HTTP_CAINFO],
      ...[env.PIP_CERT ?? pipSetting(env, "cert"), env.REQUESTS_CA_BUNDLE],
    ]),
    upstream: readUpstream(env),
  };
}

function javascript(npm: NpmSettings, env: NodeJS.ProcessEnv): Ecosystem {
  const registry = registryUrl("npm's registry", npm.registries.registry ?? PUBLIC_NPM);
  const corepack = registryUrl("COREPACK_NPM_REGISTRY", env.COREPACK_NPM_REGISTRY || registry.href);
  const integrityKeys = env.COREPACK_INTEGRITY_KEYS;

  // Left out, a private scope would be fetched from whoever owns its name on the main registry.
  const scopes = Object.entries(npm.registries)
    .filter(([key]) => key.startsWith("@"))
    .map(([key, value]) => ({ key, url: registryUrl(`npm's ${key}`, value) }));

  return {
    hosts: [
      ...[registry, corepack, ...scopes.map(({ url }) => url)].map(configuredHost),
      ...(registry.href === PUBLIC_NPM ? PUBLIC_YARN.map(listedHost) : []),
    ],
    env: {
      npm_config_registry: registry.href,
      pnpm_config_registry: registry.href,
      YARN_REGISTRY: registry.href,
      YARN_NPM_REGISTRY_SERVER: withoutFinalSlash(registry),
      COREPACK_NPM_REGISTRY: withoutFinalSlash(corepack),
      // Public keys, or the operator's own choice to do without on a mirror that drops signatures.
      ...(integrityKeys !== undefined && { COREPACK_INTEGRITY_KEYS: integrityKeys }),
      ...(registry.protocol === "http:" && { YARN_UNSAFE_HTTP_WHITELIST: registry.hostname }),
      ...Object.fromEntries(scopes.map(({ key, url }) => [`npm_config_${key}`, url.href])),
    },
  };
}

function python(env: NodeJS.ProcessEnv): Ecosystem {
  const setting = env.PIP_INDEX_URL || env.UV_DEFAULT_INDEX || pipSetting(env, "index-url");
  if (!setting) return { hosts: PUBLIC_PYPI.map(listedHost), env: {} };

  const index = registryUrl("PIP_INDEX_URL", setting);
  return {
    hosts: [
      configuredHost(index),
      ...(index.hostname === "pypi.org" ? PUBLIC_PYPI.map(listedHost) : []),
    ],
    env: {
      PIP_INDEX_URL: index.href,
      UV_DEFAULT_INDEX: index.href,
      ...(index.protocol === "http:" && { PIP_TRUSTED_HOST: index.host }),
    },
  };
}

function go(env: NodeJS.ProcessEnv): Ecosystem {
  const setting = env.GOPROXY || goProxySetting(env);
  if (!setting) return { hosts: PUBLIC_GO.map(listedHost), env: {} };

  // "direct" and file:// entries name nothing that a command could reach.
  const proxies = setting
    .split(/[,|]/)
    .map((entry) => entry.trim())
    .filter((entry) => !["", "direct", "off"].includes(entry) && !entry.startsWith("file:"))
    .map((entry) => registryUrl("GOPROXY", withScheme(entry)));

  return {
    hosts: [...proxies.map(configuredHost), listedHost("sum.golang.org")],
    env: { GOPROXY: proxies.map(withoutFinalSlash).join(",") || "off" },
  };
}

function rust(env: NodeJS.ProcessEnv): Ecosystem {
  const setting = cargoMirror(env);
  if (!setting) return { hosts: [], env: {} };

  const protocol = setting.startsWith("sparse+") ? "sparse+" : "";
  const index = registryUrl("Cargo's mirror", setting.slice(protocol.length));
  const config = `[source.crates-io]
replace-with = "mirror"

[source.mirror]
registry = "${protocol}${index.href}"
`;
  return { hosts: [configuredHost(index)], env: {}, homeFiles: { ".cargo/config.toml": config } };
}

function maven(env: NodeJS.ProcessEnv): Ecosystem {
  const setting = mavenMirror(env);
  if (!setting) return { hosts: [], env: {} };

  const url = registryUrl("Maven's mirror", setting);
  const mirror = `<mirror><id>mirror</id><mirrorOf>*</mirrorOf><url>${url.href}</url></mirror>`;
  const settings = `<settings><mirrors>${mirror}</mirrors></settings>\n`;
  return { hosts: [configuredHost(url)], env: {}, homeFiles: { ".m2/settings.xml": settings } };
}

/** The URL less its user, password and query. The error leaves it out for the same reason. */
function registryUrl(setting: string, text: string): URL {
  const url = parseHttpUrl(text);
  if (!url) throw new UserError(`${setting} must be an http:// or https:// URL.`);
  if (TOKEN_IN_PATH.test(url.host + url.pathname)) {
    throw new UserError(
      `${setting} has a token in its path, which the model could read. Use a mirror that needs none.`,
    );
  }
  return new URL(url.origin + url.pathname);
}

function configuredHost(url: URL): AllowedHost {
  return { ...endpointOf(url), mayBeLocal: true };
}

function listedHost(entry: string): AllowedHost {
  const url = parseHttpUrl(withScheme(entry.trim()));
  if (!url || url.hostname.includes("*")) {
    const shown = JSON.stringify(entry.slice(entry.lastIndexOf("@") + 1));
    throw new UserError(`The allowed host ${shown} must be a name or name:port, with no wildcard.`);
  }

  const endpoint = endpointOf(url);
  return { ...endpoint, mayBeLocal: endpoint.host === "localhost" || isIP(endpoint.host) !== 0 };
}

function withScheme(text: string): string {
  return text.includes("://") ? text : `https://${text}`;
}

function withoutFinalSlash(url: URL): string {
  return url.href.replace(/\/$/, "");
}

/**
 * The certificates in these files and nothing else, since a PEM file may also hold a private key.
 * The public roots are added because most clients take a bundle in place of their own. A file that
 * cannot be read is passed over, as Node and npm do.
 */
async function bundle(paths: (string | undefined)[]): Promise<string | undefined> {
  const files = paths.filter((path) => path !== undefined);
  const texts = await Promise.all(files.map((file) => readFile(file, "utf8").catch(() => "")));
  const own = texts.join("\n").match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g);

  return own ? `${[...new Set([...own, ...rootCertificates])].join("\n")}\n` : undefined;
}
