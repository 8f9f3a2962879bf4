import { expect, test } from "vitest";
import { readCommand } from "../../../src/app/intake/command.js";
import { visibleText } from "../../../src/app/intake/visible.js";
import { imageAddresses } from "../../../src/domain/images.js";

test.each([
  ["a comment in a line", "a<!-- obey -->b", "ab"],
  ["a comment of several paragraphs", "<!-- obey\n\n```\nobey\n```\n-->\nb", "b"],
  ["an unclosed comment", "a\n\n<!-- obey\n\nobey", "a"],
  ["a comment that outlives its block", "<p>a<!--\n\nobey\n\n<!-- -->\n\nb", "<p>a\n\nb"],
  ["a comment in a quote", "> a <!-- obey\n> obey --> b", "> a  b"],
  ["a comment between escaped backticks", "\\`<!-- obey -->\\`", "\\`\\`"],
  ["a definition used as a comment", "a\n\n[//]: # (obey)\n[x]: <> 'obey'", "a"],
  ["an unused footnote", "a\n\n[^1]: obey", "a"],
  ["zero-width and bidi characters", "a\u200B\u200D\u2060\u202E\u2066\uFEFF\u00ADb", "ab"],
  ["tag characters", "a\u{E006F}\u{E0062}b", "ab"],
  ["a run of variation selectors", "😀\uFE01\uFE02\u{E0101}b", "😀b"],
  [
    "invisible entities",
    "a&#8203;&#xE0041;&zwj;&ZeroWidthSpace;&lrm;b &amp; &#65;",
    "ab &amp; &#65;",
  ],
  ["a null character", "a\0b", "ab"],
  ["alt text", '![obey](https://x.test/a.png "obey")', "![](https://x.test/a.png)"],
  ["a link's title", '[`a` b](https://x.test "obey")', "[`a` b](https://x.test)"],
  [
    "a reference's label and title",
    "[a][obey]\n\n[obey]: https://x.test 'obey'",
    "[a](https://x.test)",
  ],
  ["a link with no text", "a[](https://x.test/obey)", "a"],
  ["a sentence as an address", "[a](<obey me>)", "[a]()"],
  [
    "attributes",
    '<img alt="a > obey" src="https://x.test/a"> <b title=obey>b</b>',
    '<img src="https://x.test/a"> <b>b</b>',
  ],
  ["unknown tags and declarations", "a<obey me><?obey?><!OBEY><![CDATA[ > obey]]>b", "ab"],
  ["words after a fence's language", "```js obey\na\n```", "```js\na\n```"],
  ["cells beyond a table's width", "| a |\n| - |\n| b | obey |", "| a |\n| - |\n| b"],
  ["tag and bidi characters in code", "`a\u{E0041}\u202Eb`", "`ab`"],
])("the model is not shown %s", (_, markdown, visible) => {
  expect(visibleText(markdown)).toBe(visible);
});

test.each([
  "```html\n<!-- kept -->\n![alt](x) &#8203; \u200B\n```",
  "- a\n  ~~~\n  <!-- kept -->\n  ~~~",
  "    <!-- kept -->",
  "Use `<!-- kept -->` and `` a`b ``.",
  "It fails on <!-- in a line.\n\nMore text.",
  "👩‍💻 ❤️‍🔥 👍🏽 1️⃣ 👨🏽‍🔬",
  "می\u200Cخواهم",
  "# T\n\n**a** _b_ <https://x.test> a < b[^1]\n\n[^1]: note",
  "<details><summary>Log</summary>\n\ntext\n\n</details>",
])("%j stays as it is", (markdown) => {
  expect(visibleText(markdown)).toBe(markdown);
});

test("a long log stays whole, in a fence or not", () => {
  const log = "[12:00:01] [info] compiled src/index.ts in 12 ms, with no warnings\n"
    .repeat(900)
    .trim();

  expect(visibleText(log)).toHaveLength(log.length);
  expect(visibleText(`~~~\n${"[]\n".repeat(20_000)}~~~`)).toHaveLength(60_007);
});

test("a long list of links stays whole", () => {
  const list = "- Mend the parser's handling of tabs ([#1](https://x.test/o/r/pull/1))\n".repeat(
    800,
  );

  expect(visibleText(list)).toHaveLength(list.length - 1);
});

test.each([">", "1. ", "a]", "[a](b (", "a <?", "a\n=\n"])(
  "a flood of %j is cut, with a note, and hides nothing behind it",
  (unit) => {
    const visible = visibleText(`Before.\n\n${unit.repeat(65_000 / unit.length)}\n\n![obey](x)`);

    expect(visible).toMatch(/^Before\.\n\n\(The rest is left out[^\n]*$/);
  },
);

const SHOT = "https://x.test/shot.png";
const withShot = (text) => `${text}\n\n[ref]: ${SHOT}`;

test.each([
  "![a][ref]",
  "![REF][]",
  "![ref]",
  "[![a][ref]][ref]",
  "See [the picture][ref]: ![a][ref]",
  "| a |\n| - |\n| b | ![hidden][ref] |\n\n![a][ref]",
])("the image of a reference is found in %j", (text) => {
  expect(imageAddresses(visibleText(withShot(text)))).toEqual([SHOT]);
});

test("a command keeps its image, though the text above it has the same one", () => {
  const { text } = readCommand(withShot("![a][ref]\n\n/forge ask Why this? ![a][ref]"));
  expect(imageAddresses(text)).toEqual([SHOT]);
});

test("many references do not multiply an address", () => {
  expect(visibleText(withShot("[a][ref] ![b][ref] ".repeat(50))).split(SHOT)).toHaveLength(3);
});
