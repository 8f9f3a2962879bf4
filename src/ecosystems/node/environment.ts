import { existsSync } from "node:fs";
import { join } from "node:path";
import { nodePrefix } from "../../sandbox/environment.js";
import type { CommandSetup, HomeLayout } from "../../sandbox/tooling.js";

export const nodeCommands: CommandSetup = {
  env: (prefixInside) => ({
    COREPACK_ENABLE_DOWNLOAD_PROMPT: "0",
    npm_config_audit: "false",
    npm_config_fund: "false",
    npm_config_update_notifier: "false",
    // In a copied checkout pnpm would find its dependencies stale, and install before each script.
    pnpm_config_verify_deps_before_run: "false",
    // Otherwise node-gyp downloads the headers, and native addons are also built offline.
    ...(hasHeaders() && { npm_config_nodedir: prefixInside }),
  }),
  offlineEnv: { npm_config_fetch_retries: "0" },
  proxyEnv: ({ url, trust }) => ({
    npm_config_proxy: url,
    npm_config_https_proxy: url,
    YARN_HTTP_PROXY: url,
    YARN_HTTPS_PROXY: url,
    NODE_USE_ENV_PROXY: "1",
    ...(trust && { NODE_EXTRA_CA_CERTS: trust.bundle }),
  }),
  trustStores: () => ({}),

  systemSettings: () => [],
  secretSettings: npmrcFiles,
  shippedWithNode: [
    { folder: "lib/node_modules/npm", programs: { npm: "bin/npm-cli.js", npx: "bin/npx-cli.js" } },
    { folder: "lib/node_modules/corepack", programs: { corepack: "dist/corepack.js" } },
  ],
};

export const nodeHome: HomeLayout = {
  programs: [],
  env: () => ({}),
  leftBehind: [".npm/_cacache"],
  relocated: [],
};

function hasHeaders(): boolean {
  return existsSync(join(nodePrefix(), "include/node/node.h"));
}

/** npm's machine-wide settings, where `npm config set --global` stores tokens. */
function npmrcFiles(): string[] {
  const usual = ["/usr", "/usr/local", nodePrefix()].flatMap((prefix) => [
    join(prefix, "etc/npmrc"),
    join(prefix, "lib/node_modules/npm/npmrc"),
  ]);
  const named = Object.entries(process.env).flatMap(([name, path]) =>
    path && /^npm_config_(global|user)config$/i.test(name) ? [path] : [],
  );

  return [...usual, ...named];
}
