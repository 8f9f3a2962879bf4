import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";

export const SYSTEM_PATH = [
  "/usr/local/sbin",
  "/usr/local/bin",
  "/usr/sbin",
  "/usr/bin",
  "/sbin",
  "/bin",
] as const;

/** Without these, package managers spend minutes on retries before they say that they are offline. */
export const OFFLINE_ENV = {
  npm_config_fetch_retries: "0",
  PIP_RETRIES: "0",
  UV_OFFLINE: "1",
  GOPROXY: "off",
  CARGO_NET_OFFLINE: "true",
} as const;

/** The directory of the Node installation that runs Forge. */
export function nodePrefix(): string {
  return dirname(dirname(process.execPath));
}

/** The operator's PATH, less the entries through which a repository could supply a program. */
export function operatorPath(env: NodeJS.ProcessEnv): string[] {
  const entries = env.PATH?.split(":") ?? SYSTEM_PATH;
  return entries.filter((entry) => isAbsolute(entry) && !entry.includes("/node_modules/"));
}

/** What every command's environment starts from. The paths are as the command sees them. */
export function minimalEnv(paths: {
  programs: readonly string[];
  temp: string;
  nodePrefix: string;
}): Record<string, string> {
  const hasHeaders = existsSync(join(nodePrefix(), "include/node/node.h"));

  return {
    PATH: [...new Set(paths.programs)].join(":"),
    HOME: paths.temp,
    TMPDIR: paths.temp,
    LANG: process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8",
    CI: "true",
    // Not NO_COLOR, which fails projects' own tests of colour. Colours are stripped from output.
    TERM: "dumb",
    GIT_TERMINAL_PROMPT: "0",
    COREPACK_ENABLE_DOWNLOAD_PROMPT: "0",
    PIP_DISABLE_PIP_VERSION_CHECK: "1",
    // Bytecode is matched to its source by size and second, so a quick edit can go unnoticed.
    PYTHONDONTWRITEBYTECODE: "1",
    UV_PYTHON_DOWNLOADS: "never",
    GOTOOLCHAIN: "local",
    GOFLAGS: "-modcacherw",
    npm_config_audit: "false",
    npm_config_fund: "false",
    npm_config_update_notifier: "false",
    // Otherwise node-gyp downloads the headers, and native addons are also built offline.
    ...(hasHeaders && { npm_config_nodedir: paths.nodePrefix }),
  };
}
