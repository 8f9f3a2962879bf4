import { expect, test } from "vitest";
import { evalProgress } from "../../../src/cli/eval/progress.js";

function shown(isTTY) {
  const written = [];
  const stream = { isTTY, columns: 40, write: (text) => written.push(text) };
  const progress = evalProgress(stream, (text) => text.replace("secret", "[redacted]"));

  progress.advance(1, 4);
  progress.status("abc1234 Forge is working");
  progress.line("A \x1b[2Jsecret");
  progress.close();
  return written.join("");
}

test("a terminal gets a bar that fits its width, stays below the lines, and is cleared", () => {
  const frames = shown(true).split("\r\x1b[K");

  expect(frames.at(-3)).toBe("A [redacted]\n");
  expect(frames.at(-2)).toMatch(/^\[#{5}-{15}\] 1\/4 abc1234/);
  expect(frames.at(-2).length).toBeLessThan(40);
  expect(frames.at(-1)).toBe("");
});

test("anything else gets plain lines", () => {
  expect(shown(false)).toBe("[1/4] abc1234 Forge is working\nA [redacted]\n");
});
