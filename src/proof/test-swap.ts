import { mayHoldInlineTests, splitInlineTests } from "../ecosystems/inline-tests.js";
import { ecosystemOf } from "../project/manifests.js";
import { decodeText } from "../text/decode.js";
import type { Checkout } from "../workspace/workspace.js";
import { type Bench, inFreshCheckout } from "./bench.js";

/** One side's code with the other side's tests, and always the change's dependencies. */
export interface Swap {
  tree: string;
  /** The side that the code is from. */
  code?: string;
  /** Files that are part one side's and part the other's, as they must be written over the tree. */
  inline: Map<string, string>;
  /** Files that the tree lacks and its build names. */
  standIns?: Map<string, string>;
}

/** `taken` are the paths that come from the side of the tests. */
export async function swapTests(
  { verifier, commit, changes }: Bench,
  sides: { code: string; tests: string },
  taken: readonly string[],
): Promise<Swap> {
  const { history } = verifier.workspace;
  const paths = changes.map(({ path }) => path);
  const inline = new Map<string, string>();

  const mixable = paths.filter((it) => mayHoldInlineTests(it) && !taken.includes(it));
  const withCode = await history.readFiles(sides.code, mixable);

  for (const [path, tests] of await history.readFiles(sides.tests, mixable)) {
    const code = withCode.get(path);
    if (!code) continue;

    const mixed = await splitInlineTests(path, decodeText(code), decodeText(tests));
    if (mixed !== undefined && mixed !== decodeText(code)) inline.set(path, mixed);
  }

  const supplied = await history.pick(sides.code, commit, paths.filter(isReadByCompiler));
  return { tree: await history.pick(supplied, sides.tests, taken), code: sides.code, inline };
}

function isReadByCompiler(path: string): boolean {
  return ecosystemOf(path)?.dependencies.isReadByCompiler ?? false;
}

export async function inSwappedCheckout<Result>(
  { verifier, commit: head, parent }: Bench,
  { tree, code, inline, standIns }: Swap,
  work: (checkout: Checkout) => Promise<Result>,
): Promise<Result> {
  const commit = await verifier.workspace.history.commit(tree, [parent], "Run tests");

  async function workOnSwap(checkout: Checkout): Promise<Result> {
    for (const [path, text] of [...inline, ...(standIns ?? [])])
      await checkout.files.write(path, Buffer.from(text));
    return work(checkout);
  }

  return inFreshCheckout(verifier, commit, workOnSwap, head, code);
}
