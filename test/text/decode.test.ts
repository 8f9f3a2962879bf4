import { expect, test } from "vitest";
import { decodeText } from "../../src/text/decode.js";

const saved = "“café” – 5 €\r\nend\r\n";

test.each([
  ["UTF-8", Buffer.from(saved)],
  ["UTF-8 with a byte order mark", Buffer.from(`\uFEFF${saved}`)],
  ["little-endian UTF-16", Buffer.from(`\uFEFF${saved}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\uFEFF${saved}`, "utf16le").swap16()],
])("a file saved as %s reads the same, with LF line ends", (_, bytes) => {
  expect(decodeText(bytes)).toBe("“café” – 5 €\nend\n");
});

test("an empty file is empty text", () => {
  expect(decodeText(Buffer.alloc(0))).toBe("");
});
