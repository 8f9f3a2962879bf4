import { expect, test } from "vitest";
import { createPolicy } from "../../../src/engine/policy/policy.js";

test.each([
  ".github/workflows/ci.yml",
  ".GitHub/Workflows/deep/.hidden",
  ".github/workflows/a\nb.yml",
  "./src/../.github/forge.yml",
  ".github/forge.yaml",
  ".github/workflows",
  ".github",
])("%j is always refused", (path) => {
  expect(createPolicy([]).refusal(path)).toContain("protected");
});

test.each([".github/CODEOWNERS", ".github/workflows.md", "docs/.github/workflows/a.yml"])(
  "%s is allowed",
  (path) => {
    expect(createPolicy([""]).refusal(path)).toBeUndefined();
  },
);

test.each([
  ["infra", ["infra", "infra/a/.b", "apps/Infra/a"], ["infrastructure/a"]],
  ["infra/", ["infra/a"], ["infra.md"]],
  ["/infra/**", ["infra", "infra/a/b"], ["apps/infra/a"]],
  ["./infra", ["infra/a"], ["apps/infra/a"]],
  ["*.pem", ["a.pem", "certs/.b.PEM"], ["a.pem.md", "certs"]],
  ["deploy/prod/*.yml", ["deploy/prod/a.yml", "deploy/prod", "deploy"], ["deploy/a.yml"]],
  ["app/(admin)", ["app/(admin)/page.tsx"], ["app/page.tsx"]],
  ["!docs", [], ["src/a.js"]],
])("the pattern %s protects %j but not %j", (pattern, refused, allowed) => {
  const policy = createPolicy([pattern]);
  expect([...refused, ...allowed].filter((path) => policy.refusal(path))).toEqual(refused);
});

test("a refusal names the pattern", () => {
  expect(createPolicy(["*.pem"]).refusal("a.pem")).toContain('"*.pem" in protected_paths');
});
