import { availableParallelism } from "node:os";
import { expect, test } from "vitest";
import { createSandbox } from "../../src/project/machine.js";
import { verify } from "../../src/proof/verify.js";
import { hasBubblewrap, testNeeding } from "../support/machine.js";
import { twoCommits } from "../support/two-commits.js";
import { ADDS, FIXED, file, project, SUITE, ZERO } from "./sums.js";

const EDITED = "node --test --test-reporter=tap test/zero.test.js";
const FILES = project({ "package.json": JSON.stringify({ scripts: { test: SUITE } }) });
const FIX = { "src/add.js": FIXED, "test/zero.test.js": file(ZERO, ADDS) };
const claims = [{ id: "C1", check: EDITED }];
const twoLanes = testNeeding(
  "bubblewrap and two cores",
  hasBubblewrap && availableParallelism() > 1,
);

/** Every run of the two commands goes through `around`. */
function watching(parts, around) {
  async function checkout(...args) {
    const it = await parts.workspace.checkout(...args);
    const { run } = it;

    it.run = (script, options) => {
      const command = [SUITE, EDITED].find((known) => script.endsWith(known));
      const work = () => run(script, options);
      return command ? around({ command, signal: options.signal }, work) : work();
    };
    return it;
  }
  return { ...parts, workspace: { ...parts.workspace, checkout } };
}

function gate() {
  const it = {};
  it.opened = new Promise((resolve) => Object.assign(it, { open: resolve }));
  return it;
}

twoLanes("proof runs beside the checks, and none of its runs is made again", async () => {
  const { base, head, parts } = await twoCommits(FILES, FIX);
  const proofIsDone = gate();
  const focused = [];

  const watched = watching(parts, async ({ command }, work) => {
    if (command === SUITE) await proofIsDone.opened;

    const result = await work();
    if (command === EDITED && focused.push(result.exitCode) === 4) proofIsDone.open();
    return result;
  });
  const evidence = await verify({ base, head, claims }, watched);

  expect(evidence).toMatchObject({ verdict: "verified", proofs: [{ verdict: "proven" }] });
  // Red twice, green, the base's version of the file, and the criterion among the checks.
  expect(focused).toEqual([1, 1, 0, 0, 0]);
});

twoLanes(
  "a failing check is run again with nothing beside it, and waits for no proof",
  async () => {
    const change = { ...FIX, "src/add.js": "exports.add = (a, b) => a * b;\n" };
    const { base, head, parts } = await twoCommits(FILES, change);
    const proofHasBegun = gate();
    const events = [];

    const watched = watching(parts, async ({ command, signal }, work) => {
      if (command === SUITE) {
        await proofHasBegun.opened;
        const result = await work();
        if (result.exitCode !== 0) events.push("fails");
        return result;
      }
      if (events.length === 0) {
        proofHasBegun.open();
        await new Promise((resolve) => signal.addEventListener("abort", resolve));
        events.push("proof stops");
      }
      return work();
    });

    expect((await verify({ base, head, claims }, watched)).verdict).toBe("failing");
    expect(events).toEqual(["fails", "proof stops", "fails"]);
  },
);

twoLanes("a criterion's check that fails beside the proof is run again alone", async () => {
  const { base, head, parts } = await twoCommits(FILES, FIX);
  const proofHasBegun = gate();
  let isProofAtWork = false;

  // The proof's first run lasts until it is stopped, and fails the criterion's check meanwhile.
  const watched = watching(parts, async ({ command, signal }, work) => {
    if (command === SUITE) return proofHasBegun.opened.then(work);
    if (isProofAtWork) return { ...(await work()), exitCode: 1 };
    if (proofHasBegun.isOpen) return work();

    isProofAtWork = proofHasBegun.isOpen = true;
    proofHasBegun.open();
    await new Promise((resolve) => signal.addEventListener("abort", resolve));
    isProofAtWork = false;
    return work();
  });

  expect(await verify({ base, head, claims }, watched)).toMatchObject({
    verdict: "verified",
    proofs: [{ verdict: "inconclusive", reason: "its results vary" }],
  });
});

test("without a sandbox, where they could share a port, no two commands run at once", async () => {
  const sandbox = await createSandbox({ kind: "none" });
  const { base, head, parts } = await twoCommits(FILES, FIX, sandbox);
  const atOnce = [];
  let running = 0;

  const watched = watching(parts, (_, work) => {
    atOnce.push(++running);
    return work().finally(() => running--);
  });

  expect((await verify({ base, head, claims }, watched)).proofs[0].verdict).toBe("proven");
  expect(new Set(atOnce)).toEqual(new Set([1]));
});
