import { execSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, test } from "vitest";
import { commentsFor } from "../../../src/app/publish/offer-patch.js";
import { createRedactor } from "../../../src/text/redact.js";

const SECRET = "the-operators-own-secret";
const redactor = createRedactor([SECRET]);
const redact = (text) => redactor.redact(text);

const offer = (patch) => commentsFor("Stopped.", { runId: "r1", patch }, redact).map(redact);
const blocksIn = (comments) =>
  comments.flatMap((it) => fromMarkdown(it).children.filter(({ type }) => type === "code"));

test.each([
  "+    @property\n+    def size(self):\n",
  " <!-- A comment -->\n+Fixes #1 [skip ci]\n",
  " ```\n+````\n \t \n",
])("a patch with %j is shown exactly as it is", (patch) => {
  expect(blocksIn(offer(patch))).toMatchObject([{ lang: "diff", value: patch.slice(0, -1) }]);
});

test.each([
  ["CRLF", "+one\r\n", false],
  ["an escape", "+\u001b[31m\n", false],
  ["Forge's marker", "+<!-- forge:end:0 -->\n", false],
  ["an old line that looks secret", `-${SECRET}\n+gone\n`, false],
  ["200 kB", `+${randomBytes(100_000).toString("hex")}\n`, true],
])("a patch with %s is packed, and unpacks as its comment says", (_, patch, isSplit) => {
  const comments = offer(patch);
  const input = blocksIn(comments)
    .map(({ value }) => `${value}\n`)
    .join("");

  expect(comments.length > 1).toBe(isSplit);
  expect(comments.filter(({ length }) => length > 64_000)).toEqual([]);
  expect(comments[0]).toContain("base64 -d < forge.txt | gunzip | git apply");
  expect(execSync("base64 -d | gunzip", { input }).toString()).toBe(patch);
});

test("a patch that adds a secret is not posted in any form", () => {
  const comments = offer(`+key = "${SECRET}"\r\n`);

  expect(blocksIn(comments)).toEqual([]);
  expect(comments).toEqual([expect.stringContaining("/api/runs/r1/patch")]);
});
