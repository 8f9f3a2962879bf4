import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { execa } from "execa";
import { z } from "zod";
import { UserError } from "../../domain/errors.js";
import { operatorPath } from "../../sandbox/environment.js";
import { basic } from "../shared/registry.js";

const REGISTRY_KEY = /^(@[^:]+:)?registry$/;
const LOGIN_KEY = /^\/\/(.+):(?:_authToken|_auth|_password)$/;

type Setting = [key: string, value: string];

export interface NpmSettings {
  /** By key: `registry`, or `@scope:registry`. A URL may still hold a user and password. */
  registries: Record<string, string>;
  /** Each for the URLs that start with `place`, after their scheme. The longest is first. */
  logins: { place: string; authorization: string }[];
  cafile: string | undefined;
}

/** The operator's own npm settings, never a repository's. */
export async function readNpmSettings(env: NodeJS.ProcessEnv): Promise<NpmSettings> {
  const listed = await listSettings(env);

  // npm leaves out a setting that seems to hold a secret. Taken for unset, a private registry
  // would give way to the public one, so those are read from where npm found them.
  const files = await Promise.all([listed.globalconfig, listed.userconfig].map(settingsInFile));
  const written = [...files.flat(), ...settingsInEnv(env)].map(
    ([key, value]): Setting => [filledIn(key, env), filledIn(value, env)],
  );
  const settings = [...Object.entries(listed), ...written];

  return {
    registries: Object.fromEntries(settings.filter(([key]) => REGISTRY_KEY.test(key))),
    logins: loginsIn(new Map(written)),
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
    const key = /^npm_config_(.+)/i.exec(name)?.[1];
    return key && value ? [[key.startsWith("//") ? key : key.toLowerCase(), value]] : [];
  });
}

function filledIn(text: string, env: NodeJS.ProcessEnv): string {
  return text.replace(/\$\{(\w+)\??\}/g, (_, name: string) => env[name] ?? "");
}

function loginsIn(settings: ReadonlyMap<string, string>): NpmSettings["logins"] {
  const places = new Set([...settings.keys()].flatMap((key) => LOGIN_KEY.exec(key)?.[1] ?? []));

  function authorizationAt(place: string): string | undefined {
    const [token, pair, user, password] = ["_authToken", "_auth", "username", "_password"].map(
      (name) => settings.get(`//${place}:${name}`),
    );
    if (token) return `Bearer ${token}`;
    if (pair) return `Basic ${pair}`;
    return user && password && basic(user, Buffer.from(password, "base64").toString());
  }

  return [...places]
    .sort((a, b) => b.length - a.length)
    .flatMap((place) => {
      const authorization = authorizationAt(place);
      return authorization ? { place: place.replace(/\/?$/, "/"), authorization } : [];
    });
}
