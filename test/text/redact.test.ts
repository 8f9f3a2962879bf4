import { generateKeyPairSync } from "node:crypto";
import { describe, expect, test } from "vitest";
import { createRedactor, REDACTED } from "../../src/text/redact.js";

const SECRET = 'plum"tree/42\\river';
const base64 = (text) => Buffer.from(text).toString("base64");

describe("a redactor", () => {
  test.each([
    ["as it is", SECRET],
    ["in base64", base64(SECRET)],
    ["as git's Basic credentials", base64(`x-access-token:${SECRET}`)],
    ["escaped for JSON", JSON.stringify(SECRET).slice(1, -1)],
    ["escaped for a URL", encodeURIComponent(SECRET)],
  ])("hides a known value %s", (_, form) => {
    expect(createRedactor([SECRET]).redact(`a ${form} b ${form}`)).toBe(
      `a ${REDACTED} b ${REDACTED}`,
    );
  });

  test.each(["K=", "KE=", "KEY="])("hides a value inside longer base64 that starts %s", (start) => {
    expect(createRedactor([SECRET]).redact(base64(`${start}${SECRET}\n`))).toContain(REDACTED);
  });

  test("hides a private key, even one line of it, and keeps the number of lines", () => {
    const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
    const pem = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
    const [header, line] = pem.split("\n");
    const { redact } = createRedactor([pem]);

    expect(redact(pem)).toBe(pem.replace(/.+/g, REDACTED));
    expect(redact(`got ${line}`)).toBe(`got ${REDACTED}`);
    expect(redact(header)).toBe(header);
  });

  test("hides a credential that it was never given", () => {
    expect(createRedactor([]).redact(`t=ghp_${"a1B2".repeat(9)};`)).toBe(`t=${REDACTED};`);
  });

  test("leaves no piece of two overlapping values", () => {
    expect(createRedactor(["abcdefghij", "ghijklmnop"]).redact("abcdefghijklmnop")).toBe(REDACTED);
  });

  test("ignores short values", () => {
    expect(createRedactor(["test", ""]).redact("npm test")).toBe("npm test");
  });

  test("forgets the oldest added tokens, but never the first values", () => {
    const redactor = createRedactor([SECRET]);
    for (let n = 1000; n < 2000; n++) redactor.add(`minted-${n}`);

    expect(redactor.redact(`${SECRET} minted-1000 minted-1999`)).toBe(
      `${REDACTED} minted-1000 ${REDACTED}`,
    );
  });
});
