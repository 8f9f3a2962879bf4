import { isAbsolute } from "node:path";
import { execa } from "execa";
import type { Remote } from "./workspace.js";

/**
 * The URL that a checkout shows as `origin`, for tools that read the project's name from it. It has
 * no credential. For a repository on this machine it is that repository's own origin, if it has one.
 */
export async function publicUrlOf({ url }: Remote): Promise<string | undefined> {
  const named = isAbsolute(url) ? await originOf(url) : url;
  if (/^git@[\w.-]+:[\w./-]+$/.test(named)) return named;
  if (!URL.canParse(named)) return undefined;

  const { protocol, host, pathname } = new URL(named);
  return host ? `${protocol}//${host}${pathname}` : undefined;
}

async function originOf(repository: string): Promise<string> {
  const { stdout } = await execa("git", ["config", "--local", "--get", "remote.origin.url"], {
    cwd: repository,
    env: { PATH: process.env.PATH },
    extendEnv: false,
    reject: false,
  });
  return stdout ?? "";
}
