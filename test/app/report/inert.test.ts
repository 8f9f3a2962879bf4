import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { toString as textOf } from "mdast-util-to-string";
import { gfm } from "micromark-extension-gfm";
import { expect, test } from "vitest";
import { readCommand } from "../../../src/app/intake/command.js";
import { nodesIn } from "../../../src/app/intake/markdown.js";
import { code, codeCell, fenced, inertBlock, inertLine } from "../../../src/app/report/inert.js";

const parse = (markdown) =>
  fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
const asRead = (text) => text.replaceAll("\u200B", "");

const pieces = [
  "@team",
  "@org/team",
  "@",
  "&#64;",
  "&commat;",
  "closes #7",
  "Fixes: o/r#7",
  "#",
  "7",
  "GH-7",
  "GH",
  "resolves ",
  "https://github.com/o/r/issues/7",
  "https://x.test/",
  "www.x.test",
  "[skip ci]",
  "![a](http://x.test/i)",
  "[a](http://x.test)",
  "[a]: http://x.test",
  "[a]",
  "[^a]",
  "!",
  "[",
  "](",
  ")",
  "<!-- forge:run -->",
  "<img src=x>",
  "<",
  "!--",
  "/forge approve",
  "`",
  "`",
  "``",
  "```",
  "~~~",
  "~",
  "\\",
  "|",
  "-",
  "- ",
  "1. ",
  "> ",
  "# ",
  "---",
  "===",
  ":-:",
  "*",
  "**",
  "_",
  "$",
  "\n",
  "\n",
  "\n\n",
  "\r",
  " ",
  " ",
  "    ",
  "\t",
  "\u202E",
  "\u00A0",
  "word",
];
const hostile = fc
  .array(fc.constantFrom(...pieces), { maxLength: 16, size: "max" })
  .map((parts) => parts.join(""));
const examples = [["\u00A0# a"], ["`https://x.test|`a`@team#7`"]];
const forAnyText = (check) =>
  fc.assert(fc.property(hostile, check), { seed: 20_253, numRuns: 400, examples });

const HARMLESS = [
  "root",
  "paragraph",
  "text",
  "emphasis",
  "strong",
  "delete",
  "inlineCode",
  "code",
  "list",
  "listItem",
  "blockquote",
  "break",
  "link",
  "thematicBreak",
  "table",
  "tableRow",
  "tableCell",
];

function expectInert(markdown) {
  expect(markdown).not.toMatch(
    /(^|\s)@\w|\b(closes|fixes|resolves):?\s+([\w/]*#7|GH-7|https:)|!\[.*\]\(http|\[skip ci\]|<!--|^\s*\/forge\b/im,
  );
  expect(readCommand(markdown)).toBeUndefined();

  const tree = parse(`${markdown}\n\n# After`);
  expect(tree.children.pop()).toMatchObject({ type: "heading", children: [{ value: "After" }] });

  for (const node of nodesIn(tree)) {
    expect(HARMLESS).toContain(node.type);
    if (node.type === "text")
      expect(node.value).not.toMatch(/(?<![a-z\d])@\w|#\d|\bGH-\d|\/issues\/\d/i);
    if (node.type === "link") expect(node.url.endsWith(textOf(node))).toBe(true);
  }
}

function expectOneCell(cell) {
  const [table] = parse(`| a | b |\n| - | - |\n| ${cell} | last |`).children;

  expect(table.children).toHaveLength(2);
  expect(table.children[1].children.slice(1).map((node) => textOf(node))).toEqual(["last"]);
}

test("nothing in a block acts, whether it is parsed or scanned", () => {
  forAnyText((text) => expectInert(inertBlock(text)));
});

test("nothing in a table acts", () => {
  forAnyText((text) => expectInert(inertBlock(`| a | b |\n| - | - |\n| ${text} | ${text}`)));
});

test("nothing in a line acts, and it stays in its table cell", () => {
  forAnyText((text) => {
    expectInert(inertLine(text));
    expectOneCell(inertLine(text));
  });
});

test("inline code is one span, also in a table cell", () => {
  forAnyText((text) => {
    expectInert(code(text));
    expect(parse(code(text)).children).toMatchObject([{ children: [{ type: "inlineCode" }] }]);
    expectOneCell(codeCell(text));
  });
});

test("a fence cannot be closed by its content or its language", () => {
  forAnyText((text) => {
    expectInert(fenced(text, text));
    expect(parse(fenced(text, text)).children).toMatchObject([{ type: "code" }]);
  });
});

test("ordinary formatting is left as it is", () => {
  const text = [
    "It **now** rounds _once_, in `sum(a[0] | b)` of snake_case.js, for $5.",
    "- one\n  - two, see https://x.test/a?b=1&c=2\n1. mail a@x.test",
    "> C:\\dir and `@types/node`",
    "```ts\nif (a < b) return `#1`;\n```",
  ].join("\n\n");

  expect(inertBlock(text)).toBe(text);
});

test.each([
  ["Thanks @team, closes #7 [skip ci]", "Thanks @team, closes #7 [skip ci]"],
  ["## Summary", "Summary"],
  ["[the docs](https://x.test/a)", "the docs (https://x.test/a)"],
  ["Array<string> &amp; a | b", "Array<string> &amp; a | b"],
  ["fixes https://github.com/o/r/issues/7.", "fixes https://github.com/o/r/issues/7."],
  ["\u001B[31mred\u001B[0m", "red"],
])("%j still reads naturally", (text, read) => {
  expect(asRead(textOf(parse(inertBlock(text))))).toBe(read);
});

test("code shows its text exactly", () => {
  for (const text of ["a`b", "`", "``a``", " a ", "/forge retry", "a | b"]) {
    expect(textOf(parse(code(text)))).toBe(text);
  }
  expect(parse(fenced("```\na\n", "sh")).children).toMatchObject([{ lang: "sh", value: "```\na" }]);
});

test("no delimiter is longer than GitHub's parser counts", () => {
  const text = `a\n${"`".repeat(300)}\nb`;

  for (const safe of [code(text), fenced(text), inertBlock(`~~~\n${text}`)]) {
    expect(safe).not.toContain("`".repeat(81));
    expect(asRead(safe)).toContain("`".repeat(300));
  }
});

test("a fence that GitHub would draw or apply is shown as plain code", () => {
  expect(inertBlock("```suggestion\na")).toBe("```\na\n```");
});
