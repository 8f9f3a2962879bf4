import { z } from "zod";
import { decodeText } from "../../text/decode.js";

const table = z.record(z.string(), z.unknown()).catch({});

const manifestSchema = z.looseObject({
  scripts: z.record(z.string(), z.string()).catch({}),
  dependencies: table,
  devDependencies: table,
  optionalDependencies: table,
});
export type Manifest = z.infer<typeof manifestSchema>;

/** A `package.json`. Undefined when it is absent or not JSON. */
export function parseManifest(bytes: Buffer | undefined): Manifest | undefined {
  try {
    return bytes && manifestSchema.parse(JSON.parse(decodeText(bytes)));
  } catch {
    return undefined;
  }
}

/** The scripts that a command line may run: those that it names, their hooks, and so on down. */
export function scriptsRunBy(command: string, scripts: Manifest["scripts"]): Set<string> {
  const reached = new Set<string>();
  const pending = [command];

  for (const line of pending) {
    if (!/\b(?:npm|pnpm|yarn|run-[sp]|concurrently|node --run)\b/.test(line)) continue;

    const words = line.split(/[\s;&|"']+/).map((word) => word.replace(/^npm:/, ""));
    const named = Object.keys(scripts).filter((name) => words.some((word) => names(word, name)));

    for (const name of named.flatMap((it) => [`pre${it}`, it, `post${it}`])) {
      if (reached.has(name)) continue;
      reached.add(name);
      pending.push(scripts[name] ?? "");
    }
  }
  return reached;
}

/** `test:*` names every script that begins so. */
function names(word: string, script: string): boolean {
  return word === script || (word.endsWith(":*") && script.startsWith(word.slice(0, -1)));
}
