import { describe, expect, test } from "vitest";
import { checkPlan } from "../../../src/engine/policy/edit-plan.js";
import { createPolicy } from "../../../src/engine/policy/policy.js";

const C1 = { id: "C1", text: "Sums add up", origin: "person" };

function check({ paths = ["src/sum.ts"], criteria = [], summary = "Fix it", ...rest } = {}) {
  return checkPlan({
    proposal: { summary, edits: paths.map((path) => ({ path, reason: "why" })), criteria },
    taskCriteria: [C1],
    previous: undefined,
    files: [
      "src/sum.ts",
      "app/[id]/(a)/page.tsx",
      ".github/workflows/ci.yml",
      ".github/CODEOWNERS",
    ],
    policy: createPolicy(["infra"]),
    ...rest,
  });
}

describe("a plan's paths", () => {
  test("are normalised and listed once", () => {
    const { plan } = check({ paths: ["./src/sum.ts", "/workspace/src/sum.ts", "src/"] });
    expect(plan.edits.map((edit) => edit.path)).toEqual(["src/sum.ts", "src"]);
  });

  test.each([
    ["../other", "outside the repository"],
    ["/workspace/../other", "outside the repository"],
    ["/workspace-2/a", "outside the repository"],
    ["src/.GIT/config", "in .git"],
    [".github/workflows/new.yml", "protected"],
    [".github/workflows", "protected"],
    ["infra/*.tf", "protected"],
    ["*a*a*a*a*b", "too many wildcards"],
    [" ", "needs a path"],
  ])("may not include %j", (path, reason) => {
    expect(check({ paths: [path] })).toEqual({
      ok: false,
      message: expect.stringContaining(reason),
    });
  });

  test.each([
    ["src/new.ts", "src/new.ts is a new file."],
    ["src/sum.js", "src/sum.js is a new file. Did you mean src/sum.ts?"],
    ["sum.ts", "sum.ts is a new file. Did you mean src/sum.ts?"],
    ["docs/", "docs is a new directory."],
    ["lib/*.ts", "lib/*.ts matches no existing file."],
    [".github", ".github covers protected files, which must not change: .github/workflows/ci.yml."],
  ])("get a note for %s", (path, note) => {
    expect(check({ paths: [path] }).notes).toContain(note);
  });

  test.each(["src", "src/**/*.ts", "app/[id]/(a)/page.tsx", "app/[id]/(a)/*.tsx"])(
    "need no note for %s, which covers existing files",
    (path) => {
      expect(check({ paths: [path], taskCriteria: [] }).notes).toEqual([]);
    },
  );
});

describe("a plan's criteria", () => {
  test("keep a person's wording, and take the check", () => {
    const { plan, notes } = check({
      criteria: [{ id: "c1", text: "Anything", check: "npm test" }],
    });

    expect(plan.criteria).toEqual([{ ...C1, check: "npm test" }]);
    expect(notes).toEqual(["C1 is a person's criterion, so it keeps its wording."]);
  });

  test("gain the agent's own, unless the text is already there", () => {
    const { plan, notes } = check({
      criteria: [{ text: "sums add up.", check: "a" }, { text: "B" }],
    });

    expect(plan.criteria).toEqual([
      { ...C1, check: "a" },
      { id: "C2", text: "B", origin: "agent" },
    ]);
    expect(notes).toEqual([expect.stringContaining("Still without a check: C2.")]);
  });

  test("keep their ids and checks across revisions", () => {
    const first = check({
      criteria: [
        { id: "C1", check: "a" },
        { text: "B", check: "b" },
      ],
    }).plan;
    const criteria = [{ text: "New" }, { id: "C2", text: "Better B" }];

    expect(check({ previous: first, criteria }).plan.criteria).toEqual([
      { ...C1, check: "a" },
      { id: "C2", text: "Better B", origin: "agent", check: "b" },
      { id: "C3", text: "New", origin: "agent" },
    ]);
    expect(first.criteria[1].text).toBe("B");
  });

  test("give way to one that a person added since", () => {
    const previous = check({ criteria: [{ text: "Mine", check: "m" }] }).plan;
    const added = { id: "C2", text: "Theirs", origin: "person" };

    expect(check({ previous, taskCriteria: [C1, added] }).plan.criteria).toEqual([
      C1,
      added,
      { id: "C3", text: "Mine", origin: "agent", check: "m" },
    ]);
  });
});

test("a refusal names every problem, and the valid ids", () => {
  const { message } = check({ summary: " ", paths: ["../a"], criteria: [{ id: "C9" }, {}] });

  expect(message.split("\n")).toHaveLength(4);
  expect(message).toContain("There is no criterion C9. Valid ids: C1.");
});
