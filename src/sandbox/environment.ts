import { dirname, isAbsolute } from "node:path";

export const SYSTEM_PATH = [
  "/usr/local/sbin",
  "/usr/local/bin",
  "/usr/sbin",
  "/usr/bin",
  "/sbin",
  "/bin",
] as const;

/** The directory of the Node installation that runs Forge. */
export function nodePrefix(): string {
  return dirname(dirname(process.execPath));
}

/** The operator's PATH, less the entries through which a repository could supply a program. */
export function operatorPath(env: NodeJS.ProcessEnv): string[] {
  const entries = env.PATH?.split(":") ?? SYSTEM_PATH;
  return entries.filter((entry) => isAbsolute(entry) && !entry.includes("/node_modules/"));
}

/** What every command's environment starts from. The paths are as the command sees them. */
export function minimalEnv(paths: {
  programs: readonly string[];
  temp: string;
}): Record<string, string> {
  return {
    PATH: [...new Set(paths.programs)].join(":"),
    HOME: paths.temp,
    TMPDIR: paths.temp,
    LANG: process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8",
    CI: "true",
    // Not NO_COLOR, which fails projects' own tests of colour. Colours are stripped from output.
    TERM: "dumb",
    GIT_TERMINAL_PROMPT: "0",
  };
}
