import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { execa } from "execa";
import { z } from "zod";
import { UserError } from "../core/errors.js";
import { operatorPath } from "./environment.js";
import { parseHttpUrl } from "./hosts.js";

const REGISTRY_KEY = /^(@[^:]+:)?registry$/;

type Setting = [key: string, value: string];

export interface NpmSettings {
  /** By key: `registry`, or `@scope:registry`. A URL may still hold a user and password. */
  registries: Record<string, string>;
  cafile: string | undefined;
}

/** The operator's own npm settings, never a repository's. */
export async function readNpmSettings(env: NodeJS.ProcessEnv): Promise<NpmSettings> {
  const listed = await listSettings(env);

  // npm leaves out a setting that seems to hold a secret. Taken for unset, a private registry
  // would give way to the public one, so those are read from where npm found them.
  const files = await Promise.all([listed.globalconfig, listed.userconfig].map(settingsInFile));
  const hidden = [...files.flat(), ...settingsInEnv(env)].map(withoutSecretPath);
  const settings = [...hidden, ...Object.entries(listed)];

  return {
    registries: Object.fromEntries(settings.filter(([key]) => REGISTRY_KEY.test(key))),
    cafile: listed.cafile,
  };
}

async function listSettings(env: NodeJS.ProcessEnv): Promise<Record<string, string>> {
  const result = await execa("npm", ["config", "list", "--json", "--no-update-notifier"], {
    // npm reads the .npmrc of any project at or above its directory.
    cwd: "/",
    env: { ...env, PATH: [dirname(process.execPath), ...operatorPath(env)].join(":") },
    extendEnv: false,
    stdin: "ignore",
    reject: false,
    timeout: 60_000,
  });

  if (result.code === "ENOENT") return Object.fromEntries(settingsInEnv(env));
  if (result.failed) {
    throw new UserError("npm could not read its settings: run `npm config list` to see why.");
  }

  const settings = Object.entries(
    z.record(z.string(), z.unknown()).parse(JSON.parse(result.stdout)),
  );
  return Object.fromEntries(
    settings.filter((each): each is Setting => typeof each[1] === "string"),
  );
}

async function settingsInFile(path: string | undefined): Promise<Setting[]> {
  const text = path === undefined ? "" : await readFile(path, "utf8").catch(() => "");

  return text.split("\n").flatMap((line): Setting[] => {
    const [, key, value] = /^\s*([^\s=]+)\s*=\s*["']?([^\s"']+)/.exec(line) ?? [];
    return key && value ? [[key, value]] : [];
  });
}

function settingsInEnv(env: NodeJS.ProcessEnv): Setting[] {
  return Object.entries(env).flatMap(([name, value]): Setting[] => {
    const key = /^npm_config_(.+)/.exec(name.toLowerCase())?.[1];
    return key && value ? [[key, value]] : [];
  });
}

/** When a hidden URL has no password, what npm took for a secret may be a token in its path. */
function withoutSecretPath([key, value]: Setting): Setting {
  const url = parseHttpUrl(value);
  return [key, url && !url.password ? url.origin : value];
}
