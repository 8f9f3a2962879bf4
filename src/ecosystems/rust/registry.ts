import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { z } from "zod";
import { messageOf, UserError } from "../../domain/errors.js";
import { homeOf, textOf } from "../../sandbox/operator-files.js";
import { configuredHost, listedHost, type Registry, registryUrl } from "../shared/registry.js";

const PUBLIC_CRATES = ["index.crates.io", "static.crates.io"];

const cargoSchema = z.object({
  source: z
    .record(
      z.string(),
      z.object({ "replace-with": z.string().optional(), registry: z.string().optional() }),
    )
    .default({}),
  registries: z.record(z.string(), z.object({ index: z.string().optional() })).default({}),
});

export async function rustRegistry(env: NodeJS.ProcessEnv): Promise<Registry> {
  const hosts = PUBLIC_CRATES.map(listedHost);
  const certificateFiles = [env.CARGO_HTTP_CAINFO];
  const setting = cargoMirror(env);
  if (!setting) return { hosts, env: {}, certificateFiles };

  const protocol = setting.startsWith("sparse+") ? "sparse+" : "";
  const index = registryUrl("Cargo's mirror", setting.slice(protocol.length));
  const config = `[source.crates-io]
replace-with = "mirror"

[source.mirror]
registry = "${protocol}${index.href}"
`;
  return {
    hosts: [configuredHost(index), ...hosts],
    env: {},
    homeFiles: { ".cargo/config.toml": config },
    certificateFiles,
  };
}

/** The index that replaces crates.io, with its `sparse+` if it has one. */
function cargoMirror(env: NodeJS.ProcessEnv): string | undefined {
  const file = join(env.CARGO_HOME ?? join(homeOf(env), ".cargo"), "config.toml");

  try {
    const { source, registries } = cargoSchema.parse(parseToml(textOf(file)));
    const name = source["crates-io"]?.["replace-with"];
    return name && (source[name]?.registry ?? registries[name]?.index);
  } catch (error) {
    // The first line only: the rest quotes the file, which may hold a token.
    throw new UserError(
      `Cargo's settings in ${file} are broken: ${messageOf(error).split("\n")[0]}`,
    );
  }
}
