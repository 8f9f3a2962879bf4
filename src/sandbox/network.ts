import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BRIDGE_PORT, bridgeSource, MAX_BRIDGED } from "./bridge.js";
import { shellWord } from "./process.js";
import { type AllowListProxy, createProxy } from "./proxy.js";
import type { Registries } from "./registries.js";
import type { CommandResult, Mount } from "./sandbox.js";
import type { CommandSetup } from "./tooling.js";
import { withUnreachable } from "./unreachable.js";

const INSIDE = "/run/forge";
const SOCKET = "proxy.sock";
const CERTIFICATES = "certificates.pem";
const BRIDGE = "bridge.cjs";

/** A socket's path may have 108 bytes in all. */
const MAX_TEMP_PATH_BYTES = 70;

const PROXY_VARIABLES = ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"];
const CERTIFICATE_VARIABLES = ["SSL_CERT_FILE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO"];

/** One command's way to the registries. */
export interface Network {
  env: Record<string, string>;
  mounts: Mount[];
  /** Bash that must succeed inside before the command starts. */
  prelude?: string;
  /** Adds what the proxy saw. */
  explain(result: Omit<CommandResult, "refusedHosts">): CommandResult;
  close(): Promise<void>;
}

/** For a command in a network namespace: the proxy is on a Unix socket, with a bridge inside. */
export function openBridgedNetwork(
  registries: Registries,
  commands: CommandSetup,
  node: string,
): Promise<Network> {
  return open(registries, commands, async (proxy, directory) => {
    await writeFile(join(directory, BRIDGE), bridgeSource(join(INSIDE, SOCKET), registries.hosts));
    await once(proxy.server.listen(join(directory, SOCKET), MAX_BRIDGED), "listening");

    return {
      env: clientEnv(registries, commands, BRIDGE_PORT, INSIDE),
      mounts: [{ source: directory, target: INSIDE, writable: false }],
      prelude: `read -r _ < <(exec -c ${shellWord(node)} ${join(INSIDE, BRIDGE)} </dev/null &)`,
    };
  });
}

/** For a command that shares Forge's network: the proxy is on a loopback port. */
export function openLoopbackNetwork(
  registries: Registries,
  commands: CommandSetup,
): Promise<Network> {
  return open(registries, commands, async ({ server }, directory) => {
    await once(server.listen(0, "127.0.0.1", MAX_BRIDGED), "listening");

    const address = server.address();
    if (address === null || typeof address === "string") throw new Error("The proxy has no port.");
    return { env: clientEnv(registries, commands, address.port, directory), mounts: [] };
  });
}

async function open(
  registries: Registries,
  commands: CommandSetup,
  listen: (
    proxy: AllowListProxy,
    directory: string,
  ) => Promise<Pick<Network, "env" | "mounts" | "prelude">>,
): Promise<Network> {
  const temp = Buffer.byteLength(tmpdir()) <= MAX_TEMP_PATH_BYTES ? tmpdir() : "/tmp";
  const directory = await mkdtemp(join(temp, "forge-net-"));
  const proxy = createProxy(registries);

  async function close(): Promise<void> {
    await proxy.close();
    await rm(directory, { recursive: true, force: true });
  }

  function explain(result: Omit<CommandResult, "refusedHosts">): CommandResult {
    const refusedHosts = proxy.refusedHosts();
    return withUnreachable({ ...result, refusedHosts }, proxy.unreachableHosts());
  }

  try {
    const { certificates } = registries;
    if (certificates) {
      const files = { [CERTIFICATES]: certificates, ...commands.trustStores(certificates) };
      for (const [name, content] of Object.entries(files)) {
        await writeFile(join(directory, name), content);
      }
    }

    return { ...(await listen(proxy, directory)), explain, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function clientEnv(
  registries: Registries,
  commands: CommandSetup,
  port: number,
  directory: string,
): Record<string, string> {
  const host = "127.0.0.1";
  const url = `http://${host}:${port}`;
  const bundle = join(directory, CERTIFICATES);
  const trust = registries.certificates ? { bundle, folder: directory } : undefined;

  return {
    ...Object.fromEntries(PROXY_VARIABLES.map((name) => [name, url])),
    ...(trust && Object.fromEntries(CERTIFICATE_VARIABLES.map((name) => [name, bundle]))),
    ...commands.proxyEnv({ host, port, url, trust }),
  };
}
