import { bun } from "./bun/index.js";
import { cmake } from "./cmake/index.js";
import { go } from "./go/index.js";
import { gradle } from "./gradle/index.js";
import { java } from "./java/index.js";
import { node } from "./node/index.js";
import { python } from "./python/index.js";
import { ruby } from "./ruby/index.js";
import { rust } from "./rust/index.js";
import type { Ecosystem } from "./shared/ecosystem.js";
import { isRuntime, type Runtime } from "./shared/tool.js";

/** The only list of them. */
export const ECOSYSTEMS: readonly Ecosystem[] = [
  node,
  python,
  go,
  rust,
  java,
  ruby,
  cmake,
  bun,
  gradle,
];

export const RUNTIMES: readonly Runtime[] = ECOSYSTEMS.flatMap(({ tools }) => tools).filter(
  isRuntime,
);

export function ecosystemNamed(name: string): Ecosystem {
  const found = ECOSYSTEMS.find((it) => it.name === name);
  if (!found) throw new Error(`No ecosystem is named "${name}".`);
  return found;
}
