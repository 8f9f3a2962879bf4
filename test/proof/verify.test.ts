import { expect, test } from "vitest";
import { verify } from "../../src/proof/verify.js";
import { CHECK, FIXED, NEW_TEST, project } from "../support/project.js";
import { twoCommits } from "../support/two-commits.js";

const FIX = { "src/add.js": FIXED, "test/add.test.js": NEW_TEST };

test("two commits are enough to prove a claim", async () => {
  const { base, head, parts } = await twoCommits(project({}, "proof: { hunks: true }"), FIX);
  const evidence = await verify({ base, head, claims: [{ id: "adds", check: CHECK }] }, parts);

  expect(evidence).toMatchObject({
    commit: head,
    verdict: "verified",
    proofs: [{ criteria: ["adds"], verdict: "proven", tests: ["add.test.js"] }],
    hunks: { tried: 1, unnoticed: [] },
  });
});

test("an old failure is excused, unless a claim pins its check", async () => {
  const files = project({ "test/old.test.js": 'throw new Error("old");\n' });
  const { base, head, parts } = await twoCommits(files, { "README.md": "Adds.\n" });
  const claims = [{ id: "green", check: CHECK, pinned: true }];

  expect((await verify({ base, head, claims: [] }, parts)).verdict).toBe("no_new_failures");
  expect((await verify({ base, head, claims }, parts)).verdict).toBe("failing");
});

test("the evidence names the steps of CI that the checks leave out", async () => {
  const workflow = "on: push\njobs: { a: { steps: [uses: some/scanner@v1] } }";
  const files = project({ ".github/workflows/ci.yml": workflow });
  const { base, head, parts } = await twoCommits(files, FIX);

  expect(await verify({ base, head, claims: [] }, parts)).toMatchObject({
    verdict: "verified",
    stepsNotRun: [{ step: "some/scanner", reason: "action" }],
  });
});
