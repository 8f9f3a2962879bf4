import { join } from "node:path";
import { configHome, textOf } from "../../sandbox/operator-files.js";
import {
  configuredHost,
  listedHost,
  netrcLogin,
  type Registry,
  registryUrl,
  withoutFinalSlash,
  withScheme,
} from "../shared/registry.js";

const PUBLIC_GO = ["proxy.golang.org", "sum.golang.org"];

export async function goRegistry(env: NodeJS.ProcessEnv): Promise<Registry> {
  const setting = env.GOPROXY || goProxySetting(env);
  if (!setting) return { hosts: PUBLIC_GO.map(listedHost), env: {}, certificateFiles: [] };

  // "direct" and file:// entries name nothing that a command could reach.
  const proxies = setting
    .split(/[,|]/)
    .map((entry) => entry.trim())
    .filter((entry) => !["", "direct", "off"].includes(entry) && !entry.startsWith("file:"))
    .map((entry, at) => registryUrl(`Entry ${at + 1} of GOPROXY`, withScheme(entry)));

  return {
    hosts: [
      ...proxies.map((url) => configuredHost(url, netrcLogin(env, url))),
      listedHost("sum.golang.org"),
    ],
    env: { GOPROXY: proxies.map(withoutFinalSlash).join(",") || "off" },
    certificateFiles: [],
  };
}

/** What `go env -w` stored. */
function goProxySetting(env: NodeJS.ProcessEnv): string | undefined {
  return /^GOPROXY=(.+)/m.exec(textOf(env.GOENV ?? join(configHome(env), "go/env")))?.[1];
}
