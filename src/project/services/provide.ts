// The operator's own servers, for the services that a project wants.
import type { ServiceName } from "../../config/repository-services.js";
import { quote } from "../../ecosystems/shared/package.js";
import type { Service } from "../../workspace/workspace.js";
import { postgres } from "./postgres.js";
import { redis } from "./redis.js";
import type { Server } from "./server.js";
import type { WantedService } from "./wanted.js";

const SERVERS: Record<ServiceName, Server> = { postgres, redis };

const DO_WITHOUT = "To do without, set `services` in .github/forge.yml.";

/** Carries connections from the port in its first argument to that in its second. */
const RELAY = `const [from, to] = process.argv.slice(1).map(Number);
net.createServer({ noDelay: true }, (client) => {
  stream.pipeline(client, net.connect({ port: to, host: "127.0.0.1", noDelay: true }), client, () => {});
}).listen(from, () => console.log("ready"))`;

type Provided = { ok: true; services: Service[] } | { ok: false; problem: string };

export function provideServices(
  wanted: readonly WantedService[],
  { confined, root = "/" }: { confined: boolean; root?: string },
): Provided {
  const needs = (some: readonly WantedService[]): string =>
    `The project needs ${some.map((it) => `${SERVERS[it.name].title} (${it.source})`).join(" and ")}`;

  if (wanted.length > 0 && !confined) {
    const problem = `${needs(wanted)}. With FORGE_SANDBOX=none there are no services, since runs would share their ports. ${DO_WITHOUT}`;
    return { ok: false, problem };
  }

  const services = wanted.flatMap((it) => serviceFor(it, root) ?? []);
  const missing = wanted.filter(({ name }) => !services.some((it) => it.name === name));
  if (missing.length === 0) return { ok: true, services };

  const packages = missing.map(({ name }) => SERVERS[name].debianPackage).join(" ");
  const problem = `${needs(missing)}, which Forge's machine lacks. The operator can run \`apt-get install ${packages}\`. ${DO_WITHOUT}`;
  return { ok: false, problem };
}

function serviceFor(wanted: WantedService, root: string): Service | undefined {
  const { name, hostNames, ports } = wanted;
  const server = SERVERS[name];
  const found = server.find(root);
  if (!found) return undefined;

  const described = server.describe(found, wanted);
  const relays = [...new Set(ports)]
    .filter((port) => port !== server.port && port >= 1024 && port < 2 ** 16)
    .map((port) => `read -r _ < <(node -e ${quote(RELAY)} ${port} ${server.port} 2>&1 &)`);

  return { ...described, name, hostNames, start: [described.start, ...relays].join("\n") };
}
