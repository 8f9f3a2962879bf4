import { join } from "node:path";
import { XMLBuilder, XMLParser } from "fast-xml-parser";
import { z } from "zod";
import { UserError } from "../../domain/errors.js";
import { homeOf, textOf } from "../../sandbox/operator-files.js";
import {
  basic,
  configuredHost,
  listedHost,
  type Registry,
  registryUrl,
} from "../shared/registry.js";

const PUBLIC_MAVEN = ["repo.maven.apache.org", "repo1.maven.org"];

const SETTINGS = ".m2/settings.xml";

/** The values of `mirrorOf` that take in Maven Central. */
const CENTRAL = ["central", "*", "external:*"];

const text = z.string().catch("");
const mirrorSchema = z.object({ id: text, mirrorOf: text, url: text });
const serversSchema = z.object({
  settings: z.object({
    servers: z.object({ server: z.array(z.object({ id: text, username: text, password: text })) }),
  }),
});
const settingsSchema = z.object({
  settings: z.object({ mirrors: z.object({ mirror: z.array(z.unknown()) }) }),
});

export async function javaRegistry(env: NodeJS.ProcessEnv): Promise<Registry> {
  const hosts = PUBLIC_MAVEN.map(listedHost);
  const written = readXml(join(homeOf(env), SETTINGS));
  const setting = mavenMirror(written);
  if (!setting?.url) return { hosts, env: {}, certificateFiles: [] };

  const url = registryUrl("Maven's mirror", filledIn(setting.url, env));
  const mirror = { id: "mirror", mirrorOf: "*", url: url.href };
  const settings = new XMLBuilder().build({ settings: { mirrors: { mirror } } });

  return {
    hosts: [configuredHost(url, { authorization: loginFor(setting.id, written, env) }), ...hosts],
    env: {},
    homeFiles: { [SETTINGS]: `${settings}\n` },
    certificateFiles: [],
  };
}

/** The mirror that stands in for Maven Central. */
function mavenMirror(written: unknown): z.infer<typeof mirrorSchema> | undefined {
  const listed = settingsSchema.safeParse(written).data?.settings.mirrors.mirror ?? [];

  return listed
    .flatMap((it) => mirrorSchema.safeParse(it).data ?? [])
    .find(({ mirrorOf }) => mirrorOf.split(",").some((it) => CENTRAL.includes(it.trim())));
}

function loginFor(id: string, written: unknown, env: NodeJS.ProcessEnv): string | undefined {
  const servers = serversSchema.safeParse(written).data?.settings.servers.server ?? [];
  const server = servers.find((it) => it.id === id && it.username);
  return server && basic(filledIn(server.username, env), filledIn(server.password, env));
}

function filledIn(value: string, env: NodeJS.ProcessEnv): string {
  return value.replace(/\$\{env\.(\w+)\}/g, (whole, name: string) => env[name] ?? whole);
}

function readXml(file: string): unknown {
  const parser = new XMLParser({
    parseTagValue: false,
    isArray: (tag) => tag === "mirror" || tag === "server",
  });

  try {
    return parser.parse(textOf(file));
  } catch {
    // Not the parser's message, which may quote a password.
    throw new UserError(`Maven's settings in ${file} are broken: they are not well-formed XML.`);
  }
}
