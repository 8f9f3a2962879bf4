// The mirrors that the operator's own pip, Go, Cargo and Maven use. A URL may still hold a password.
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { z } from "zod";
import { messageOf, UserError } from "../core/errors.js";
import { homeOf, textOf } from "./installed.js";

const cargoSchema = z.object({
  source: z
    .record(
      z.string(),
      z.object({ "replace-with": z.string().optional(), registry: z.string().optional() }),
    )
    .default({}),
  registries: z.record(z.string(), z.object({ index: z.string().optional() })).default({}),
});

function configHome(env: NodeJS.ProcessEnv): string {
  return env.XDG_CONFIG_HOME ?? join(homeOf(env), ".config");
}

/** A key of pip.conf, from the first file that has it. */
export function pipSetting(env: NodeJS.ProcessEnv, key: "index-url" | "cert"): string | undefined {
  // As for pip itself, this turns every file off.
  if (env.PIP_CONFIG_FILE === "/dev/null") return undefined;

  const files = [
    ...(env.PIP_CONFIG_FILE ? [env.PIP_CONFIG_FILE] : []),
    join(configHome(env), "pip/pip.conf"),
    join(homeOf(env), ".pip/pip.conf"),
    "/etc/pip.conf",
  ];
  const line = new RegExp(`^${key.replace("-", "[-_]")} *[=:] *(\\S+)`, "m");
  return line.exec(files.map(textOf).join("\n"))?.[1];
}

/** What `go env -w` stored. */
export function goProxySetting(env: NodeJS.ProcessEnv): string | undefined {
  return /^GOPROXY=(.+)/m.exec(textOf(env.GOENV ?? join(configHome(env), "go/env")))?.[1];
}

/** The index that replaces crates.io, with its `sparse+` if it has one. */
export function cargoMirror(env: NodeJS.ProcessEnv): string | undefined {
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

/** The mirror that stands in for Maven Central. */
export function mavenMirror(env: NodeJS.ProcessEnv): string | undefined {
  const settings = textOf(join(homeOf(env), ".m2/settings.xml")).replace(/<!--.*?-->/gs, "");
  const mirror = settings
    .match(/<mirror>.*?<\/mirror>/gs)
    ?.find((it) => /<mirrorOf>(?:[^<]*,)?\s*(?:central|\*|external:\*)\s*[,<]/.test(it));

  return mirror && /<url>\s*([^<\s]+)/.exec(mirror)?.[1];
}
