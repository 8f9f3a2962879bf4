import { type AllowedHost, parseHttpUrl } from "../../sandbox/hosts.js";
import {
  configuredHost,
  listedHost,
  type Registry,
  type RegistryUrl,
  registryUrl,
  withoutFinalSlash,
} from "../shared/registry.js";
import { readNpmSettings } from "./npm-settings.js";

const PUBLIC_NPM = "https://registry.npmjs.org/";
const PUBLIC_YARN = ["registry.yarnpkg.com", "repo.yarnpkg.com"];

/** Projects' own settings refer to these, and Yarn stops at one that is not set. */
const NO_TOKENS = { NPM_TOKEN: "", NPM_AUTH_TOKEN: "", NODE_AUTH_TOKEN: "" };

export async function nodeRegistry(env: NodeJS.ProcessEnv): Promise<Registry> {
  const npm = await readNpmSettings(env);
  const registry = registryUrl("npm's registry", npm.registries.registry ?? PUBLIC_NPM);
  const corepack = env.COREPACK_NPM_REGISTRY
    ? registryUrl("COREPACK_NPM_REGISTRY", env.COREPACK_NPM_REGISTRY)
    : registry;
  const integrityKeys = env.COREPACK_INTEGRITY_KEYS;

  // Left out, a private scope would be fetched from whoever owns its name on the main registry.
  const scopes = Object.entries(npm.registries)
    .filter(([key]) => key.startsWith("@"))
    .map(([key, value]) => ({ key, url: registryUrl(`npm's ${key}`, value) }));

  const all = [registry, corepack, ...scopes.map(({ url }) => url)];
  const plain = all.filter(({ protocol }) => protocol === "http:");

  function hostOf(url: RegistryUrl): AllowedHost {
    const { host, pathname } = url.login.url;
    const stored = npm.logins.find(({ place }) => `${host}${pathname}/`.startsWith(place));
    // npm alone reads the public registry's address as that of the one that is set.
    const standsFor = url === registry ? { url: PUBLIC_NPM, sign: '"lockfileVersion"' } : undefined;
    return configuredHost(url, { authorization: stored?.authorization, standsFor });
  }

  return {
    hosts: [
      ...all.map(hostOf),
      ...(registry.href === PUBLIC_NPM ? PUBLIC_YARN.map(listedHost) : []),
    ],
    env: {
      ...NO_TOKENS,
      npm_config_registry: registry.href,
      pnpm_config_registry: registry.href,
      YARN_REGISTRY: registry.href,
      YARN_NPM_REGISTRY_SERVER: withoutFinalSlash(registry),
      COREPACK_NPM_REGISTRY: withoutFinalSlash(corepack),
      // Public keys, or the operator's own choice to do without on a mirror that drops signatures.
      ...(integrityKeys !== undefined && { COREPACK_INTEGRITY_KEYS: integrityKeys }),
      ...(plain.length > 0 && {
        YARN_UNSAFE_HTTP_WHITELIST: [...new Set(plain.map(({ hostname }) => hostname))].join(),
      }),
      ...Object.fromEntries(scopes.map(({ key, url }) => [`npm_config_${key}`, url.href])),
    },
    homeFiles: scopeFiles(scopes),
    logins: npm.logins.flatMap(({ place, authorization }) => {
      const url = parseHttpUrl(`https://${place}`);
      return url && !plain.some(({ host }) => host === url.host)
        ? { url, shown: url, authorization }
        : [];
    }),
    certificateFiles: [npm.cafile, env.NODE_EXTRA_CA_CERTS],
  };
}

/** Bun, Yarn 2 and later, and pnpm 11 take a scope's registry only from a file. */
function scopeFiles(scopes: readonly { key: string; url: URL }[]): Record<string, string> {
  if (scopes.length === 0) return {};

  const npmScopes = Object.fromEntries(
    scopes.map(({ key, url }) => [
      key.replace(/^@|:registry$/g, ""),
      { npmRegistryServer: withoutFinalSlash(url) },
    ]),
  );
  return {
    ".npmrc": scopes.map(({ key, url }) => `${key}=${url.href}\n`).join(""),
    ".yarnrc.yml": `${JSON.stringify({ npmScopes })}\n`,
  };
}
