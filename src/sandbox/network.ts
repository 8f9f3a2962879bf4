import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BRIDGE_PORT, bridgeSource } from "./bridge.js";
import { type AllowListProxy, createProxy } from "./proxy.js";
import type { Registries } from "./registries.js";
import type { Mount } from "./sandbox.js";
import { javaTrustStore } from "./trust-store.js";

const INSIDE = "/run/forge";
const SOCKET = "proxy.sock";
const CERTIFICATES = "certificates.pem";
const TRUST_STORE = "certificates.jks";
const BRIDGE = "bridge.cjs";

/** A socket's path may have 108 bytes in all. */
const MAX_TEMP_PATH_BYTES = 70;

const PROXY_VARIABLES = [
  ...["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"],
  ...["npm_config_proxy", "npm_config_https_proxy", "YARN_HTTP_PROXY", "YARN_HTTPS_PROXY"],
];

const CERTIFICATE_VARIABLES = [
  ...["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO"],
  ...["PIP_CERT", "REQUESTS_CA_BUNDLE", "CARGO_HTTP_CAINFO"],
];

/** One command's way to the registries. */
export interface Network {
  env: Record<string, string>;
  mounts: Mount[];
  /** Bash that must succeed inside before the command starts. */
  prelude?: string;
  refusedHosts(): string[];
  close(): Promise<void>;
}

/** For a command in a network namespace: the proxy is on a Unix socket, with a bridge inside. */
export function openBridgedNetwork(registries: Registries, node: string): Promise<Network> {
  return open(registries, async (proxy, directory) => {
    await writeFile(join(directory, BRIDGE), bridgeSource(join(INSIDE, SOCKET), registries.hosts));
    await once(proxy.server.listen(join(directory, SOCKET)), "listening");

    const quotedNode = `'${node.replaceAll("'", "'\\''")}'`;
    return {
      env: clientEnv(registries, BRIDGE_PORT, INSIDE),
      mounts: [{ source: directory, target: INSIDE, writable: false }],
      prelude: `read -r _ < <(exec -c ${quotedNode} ${join(INSIDE, BRIDGE)} </dev/null &)`,
    };
  });
}

/** For a command that shares Forge's network: the proxy is on a loopback port. */
export function openLoopbackNetwork(registries: Registries): Promise<Network> {
  return open(registries, async ({ server }, directory) => {
    await once(server.listen(0, "127.0.0.1"), "listening");

    const address = server.address();
    if (address === null || typeof address === "string") throw new Error("The proxy has no port.");
    return { env: clientEnv(registries, address.port, directory), mounts: [] };
  });
}

async function open(
  registries: Registries,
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

  try {
    const { certificates } = registries;
    if (certificates) {
      await writeFile(join(directory, CERTIFICATES), certificates);
      await writeFile(join(directory, TRUST_STORE), javaTrustStore(certificates));
    }

    return { ...(await listen(proxy, directory)), refusedHosts: proxy.refusedHosts, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function clientEnv(
  registries: Registries,
  port: number,
  directory: string,
): Record<string, string> {
  const pointers = registries.certificates ? CERTIFICATE_VARIABLES : [];
  const javaOptions = [
    ...["http", "https"].map((it) => `-D${it}.proxyHost=127.0.0.1 -D${it}.proxyPort=${port}`),
    // From 3.9, Maven ignores the proxy properties unless it is told.
    "-Daether.connector.http.useSystemProperties=true",
    ...(registries.certificates
      ? [`-Djavax.net.ssl.trustStore=${join(directory, TRUST_STORE)}`]
      : []),
  ];

  return {
    ...Object.fromEntries(PROXY_VARIABLES.map((name) => [name, `http://127.0.0.1:${port}`])),
    ...Object.fromEntries(pointers.map((name) => [name, join(directory, CERTIFICATES)])),
    NODE_USE_ENV_PROXY: "1",
    JAVA_TOOL_OPTIONS: javaOptions.join(" "),
  };
}
