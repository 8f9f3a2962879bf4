import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export interface Import {
  /** Relative to the folder that was read. */
  file: string;
  specifier: string;
}

/** Enough for code as Biome and tsc write it, where a statement begins its line. */
const IMPORT = /(?:^(?:import|export)\s[\w$\s{},*]*\sfrom |^import |\bimport\(\s*)"([^"]+)"/gm;

/** Every import of the .ts and .js files below `root`, also those of types alone. */
export function readImports(root: string): Import[] {
  return readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((file) => /\.[jt]s$/.test(file))
    .sort()
    .flatMap((file) =>
      [...readFileSync(join(root, file), "utf8").matchAll(IMPORT)].map(([, specifier = ""]) => ({
        file,
        specifier,
      })),
    );
}
