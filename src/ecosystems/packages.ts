import { ECOSYSTEMS, ecosystemNamed } from "./index.js";
import type { ActionCall } from "./shared/ci.js";
import type { Package } from "./shared/package.js";
import type { Tree } from "./shared/tree.js";

/** Every ecosystem's packages. `workflows` and `actions` are what the project's CI runs. */
export async function detectPackages(
  tree: Tree,
  workflows: string,
  actions: readonly ActionCall[] = [],
): Promise<Package[]> {
  const found = (
    await Promise.all(ECOSYSTEMS.map((it) => it.detect(tree, workflows, actions)))
  ).flat();

  const isReplaced = ({ ecosystem, dir }: Package): boolean =>
    found.some(
      (it) => it.dir === dir && ecosystemNamed(it.ecosystem).replaces?.includes(ecosystem),
    );
  return found.filter((it) => !isReplaced(it));
}
