import fc from "fast-check";
import { expect, test } from "vitest";
import { clip, keepEnds, stripAnsi } from "../../src/text/truncate.js";

test("clip marks a cut, and leaves text that fits", () => {
  expect(clip("abcdef", 4)).toBe("abc…");
  expect(clip("abcd", 4)).toBe("abcd");
});

test("keepEnds keeps whole lines, more from the end, and counts what is missing", () => {
  const text = Array.from({ length: 500 }, (_, n) => `line ${n};\n`).join("");
  const [head, missing, tail] = keepEnds(text, 300).split(/\[… (\d+) characters omitted …\]\n/);

  expect(head).toMatch(/^line 0;\n(line \d+;\n)+$/);
  expect(tail).toMatch(/^(line \d+;\n)+line 499;\n$/);
  expect(tail.length).toBeGreaterThan(head.length);
  expect(head.length + Number(missing) + tail.length).toBe(text.length);
});

test("keepEnds cuts inside a line when there is only one", () => {
  expect(keepEnds(`<${"x".repeat(999)}>`, 100)).toMatch(/^<x+\n\[….*…\]\nx+>$/);
});

test("no cut exceeds its limit or splits a character", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "😀", "\n"), maxLength: 200, size: "max" });
  const property = fc.property(text, fc.nat(150), (input, max) => {
    for (const output of [clip(input, max), keepEnds(input, max)]) {
      expect(output.length).toBeLessThanOrEqual(max);
      expect(Buffer.from(output).toString()).toBe(output);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ["colours", "\x1b[1;31mFAIL\x1b[0m\ta\x1b(B", "FAIL\ta"],
  ["links", "\x1b]8;;file:///a\x07a.js\x1b]8;;\x1b\\", "a.js"],
  ["control characters", "a\x00b\x07c\x1b", "abc"],
  ["redrawn progress", "10%\r50%\r100%\r\nwait\x1b[2K\x1b[1Gdone\r\n", "100%\ndone\n"],
])("stripAnsi removes %s", (_, input, output) => {
  expect(stripAnsi(input)).toBe(output);
});
