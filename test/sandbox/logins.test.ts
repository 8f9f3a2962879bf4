import { expect, test } from "vitest";
import { registryUrl } from "../../src/ecosystems/shared/registry.js";
import { withLogin, withoutPlaceholders, withoutSecrets } from "../../src/sandbox/logins.js";

const { login } = registryUrl("A", "https://user:dummy-password@host.invalid/repo/acme/npm/");
const { shown, url, authorization } = login;
const read = (path) => withLogin([login], new URL(path, shown));

test("the login goes to the registry and to package files, and not to the rest of its server", () => {
  expect(read("@a%2fb")).toEqual({ url: new URL("@a%2fb", url), authorization });
  expect(read("/files/a-1.tgz").authorization).toBe(authorization);

  for (const path of ["/api/tokens", "/repo/acme/npm-other/a", "..%2f..%2fapi/tokens"]) {
    expect(read(path).authorization).toBeUndefined();
  }
});

test("a page loses the secrets, and keeps a package that is named like a part of the path", () => {
  const page = (base, password) =>
    JSON.stringify({ name: "@acme/acme", links: [base.href, base.pathname], password });

  expect(withoutSecrets([login], page(url, "dummy-password"))).toBe(page(shown, "hidden"));
  expect(withoutSecrets([login], authorization)).toBe("Basic hidden");
});

test("a lockfile gets back only a path that the repository has already", () => {
  const written = `${shown}b.tgz`;
  const standing = { ...login, standsFor: { url: "https://public.invalid/", sign: "b.tgz" } };

  expect(withoutPlaceholders([standing], written, `${url}a.tgz`)).toBe(`${url}b.tgz`);
  expect(withoutPlaceholders([standing], written, "")).toBe("https://public.invalid/b.tgz");
  expect(withoutPlaceholders([login], written, "")).toBeUndefined();
});
