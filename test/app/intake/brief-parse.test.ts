import { expect, test } from "vitest";
import { parseBriefly } from "../../../src/app/intake/brief-parse.js";
import { readCommand } from "../../../src/app/intake/command.js";
import { nodesIn } from "../../../src/app/intake/markdown.js";
import { outsidersText, visibleText } from "../../../src/app/intake/visible.js";

test.each([
  ["table", `|a|b|\n|-|-|\n${"|x|y|\n".repeat(10_000)}`],
  ["list", "- a\n".repeat(16_000)],
  ["row of links", "[a](b) ".repeat(9000)],
])("of an outsider's long %s only the start is parsed, and the cut is said", (_, text) => {
  expect(nodesIn(parseBriefly(text).tree).length).toBeLessThan(2000);
  expect(outsidersText(text).slice(0, 500)).toBe(text.slice(0, 500));
  expect(outsidersText(text)).toContain("The rest is left out");
});

test.each(["word ".repeat(13_000), `\`\`\`\n${"[info] a | b\n".repeat(4000)}\`\`\``])(
  "long prose and long logs are read whole (%#)",
  (text) => {
    expect(outsidersText(text)).toBe(visibleText(text));
  },
);

test.each([
  ["<!--", "-->"],
  ['[a](b "', '")'],
  ["![", "](b)"],
])("the cut does not lay open what %s hides", (open, close) => {
  const shown = outsidersText(`Look ${open}${"hidden\n".repeat(1000)}${close}`);

  expect(shown).toContain("Look");
  expect(shown).not.toContain("hidden");
});

test("a command below a list that is too long to parse counts, unless it is code or hidden", () => {
  const below = (text) => readCommand(`${"- a\n".repeat(1000)}\n${text}`);

  expect(below("```\nlog\n```\n\n/forge run Mend it")).toMatchObject({ text: "Mend it" });
  expect(below("````\n```\n\n/forge run")).toBeUndefined();
  expect(below("<!--\n\n/forge run\n\n-->")).toBeUndefined();
});
