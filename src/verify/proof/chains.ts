import { posix } from "node:path";
import { parseManifest } from "../manifest.js";
import { type Step, stepsOf } from "./shell-line.js";

const RUNS_SCRIPT = /^(?:npm (?=test$|run )|pnpm |yarn )(?:run )?([\w:.-]+)$/;
const SETS_THE_SCENE = /^(?:cd|export|source|set|\.) /;
const LOCAL_TOOLS = 'PATH="$PWD/node_modules/.bin:$PATH"';

/**
 * The parts of a command that is an `&&` chain, or a package script that is one, each as a command
 * of its own. Empty when there is only one part.
 */
export async function chainedSteps(
  command: string,
  read: (path: string) => Promise<Buffer | undefined>,
): Promise<string[]> {
  const steps = stepsOf(command) ?? [];
  const direct = separate(steps, []);
  if (direct.length !== 1) return direct;

  const scene = steps.slice(0, -1);
  const folders = scene.flatMap(({ words: [name, folder] }) => (name === "cd" && folder) || []);
  const name = RUNS_SCRIPT.exec(steps.at(-1)?.text ?? "")?.[1];
  const scripts =
    name && parseManifest(await read(posix.join(...folders, "package.json")))?.scripts;
  if (!scripts) return [];

  const inner = [`pre${name}`, name, `post${name}`]
    .flatMap((it) => scripts[it] ?? [])
    .flatMap((text) => stepsOf(text) ?? { text, words: [], plain: false });
  const parts = separate(inner, [...scene.map(({ text }) => text), LOCAL_TOOLS]);
  return parts.length > 1 ? parts : [];
}

function separate(steps: readonly Step[], given: readonly string[]): string[] {
  const scene = [...given];
  const parts: string[] = [];

  for (const { text } of steps) {
    if (SETS_THE_SCENE.test(text)) scene.push(text);
    else parts.push([...scene, text].join(" && "));
  }
  return parts;
}
