import { posix } from "node:path";
import { ECOSYSTEMS } from "../ecosystems/index.js";
import type { History } from "../workspace/workspace.js";
import { type Step, stepsOf } from "./shell-line.js";

const SCRIPT_FORMATS = ECOSYSTEMS.flatMap(({ commandLines }) => commandLines.scripts);
const SETS_THE_SCENE = /^(?:cd|export|source|set|\.) /;

/** `chainedSteps`, as the commit defines them. */
export function stepsOfChain(history: History, commit: string, command: string): Promise<string[]> {
  return chainedSteps(command, (path) => history.readFile(commit, path));
}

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
  const last = steps.at(-1)?.text ?? "";
  const format = SCRIPT_FORMATS.find((it) => it.calledBy(last).length > 0);
  const scripts = format?.read(await read(posix.join(...folders, format.fileName)));
  if (!format || !scripts) return [];

  const inner = format
    .calledBy(last)
    .flatMap((it) => scripts[it] ?? [])
    .flatMap((text) => stepsOf(text) ?? { text, words: [], plain: false });
  const parts = separate(inner, [...scene.map(({ text }) => text), ...format.scene]);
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
