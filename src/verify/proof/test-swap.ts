import { splitInlineTests } from "../../changes/guard/inline-tests.js";
import { isTestPath } from "../../changes/test-path.js";
import { decodeText } from "../../core/text-file.js";
import type { Checkout } from "../../workspace/workspace.js";
import { ecosystemOf } from "../environment/manifests.js";
import { type Bench, inFreshCheckout } from "./bench.js";

/** One side's code with the other side's tests, and always the change's dependencies. */
export interface Swap {
  tree: string;
  /** Source files that hold tests, as they must be written over the tree. */
  inline: Map<string, string>;
}

export async function swapTests(
  { verifier, commit, changes }: Bench,
  sides: { code: string; tests: string },
): Promise<Swap> {
  const { history } = verifier.workspace;
  const paths = changes.map(({ path }) => path);
  const inline = new Map<string, string>();

  for (const path of paths.filter((it) => it.endsWith(".rs") && !isTestPath(it))) {
    const code = await history.readFile(sides.code, path);
    const tests = await history.readFile(sides.tests, path);
    if (!code || !tests) continue;

    const mixed = splitInlineTests(path, decodeText(code), decodeText(tests));
    if (mixed !== undefined && mixed !== decodeText(code)) inline.set(path, mixed);
  }

  const supplied = await history.pick(sides.code, commit, paths.filter(isReadByCompiler));
  return { tree: await history.pick(supplied, sides.tests, paths.filter(isTestPath)), inline };
}

/** Node and Python use whatever is installed. The others use only what the manifest names. */
function isReadByCompiler(path: string): boolean {
  const ecosystem = ecosystemOf(path);
  return ecosystem === "go" || ecosystem === "rust" || ecosystem === "java";
}

export async function inSwappedCheckout<Result>(
  { verifier, commit: head }: Bench,
  { tree, inline }: Swap,
  work: (checkout: Checkout) => Promise<Result>,
): Promise<Result> {
  const { workspace, recorder } = verifier;
  const commit = await workspace.history.commit(tree, [recorder.state.start.commit], "Run tests");

  async function workOnSwap(checkout: Checkout): Promise<Result> {
    for (const [path, text] of inline) await checkout.files.write(path, Buffer.from(text));
    return work(checkout);
  }

  return inFreshCheckout(verifier, commit, workOnSwap, head);
}
