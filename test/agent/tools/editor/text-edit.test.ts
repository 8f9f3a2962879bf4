import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  replaceLines,
  replaceText,
  rewriteText,
} from "../../../../src/agent/tools/editor/text-edit.js";

const BOM = "\uFEFF";
const edit = (file, oldText, newText) => replaceText(Buffer.from(file), oldText, newText);
const latin1 = (text) => Buffer.from(text, "latin1");

function textOf(result) {
  if (!result.ok) throw new Error(result.message);
  return result.bytes.toString();
}

describe("replaceText", () => {
  test.each([
    ["inserts $& and $$ literally", "a b c\n", "b", "$& $$", "a $& $$ c\n"],
    ["keeps CRLF", "a\r\nb\r\nc\r\n", "a\nb", "a\nx\ny", "a\r\nx\r\ny\r\nc\r\n"],
    ["keeps a BOM", `${BOM}a\nb\n`, "a", "x", `${BOM}x\nb\n`],
    ["keeps mixed endings", "a\r\nb\nc\r\nd\n", "a\nb\nc", "a\nb\nx", "a\r\nb\nx\r\nd\n"],
    ["keeps a final newline", "a\nb\n", "b\n", "x", "a\nx\n"],
    ["keeps the lack of one", "a\nb", "b\n", "x\ny\n", "a\nx\ny"],
    ["adds a final newline when that is the edit", "a\r\nb", "b", "b\n", "a\r\nb\r\n"],
    ["deletes lines", "a\nb\nc\n", "b\n", "", "a\nc\n"],
    ["joins lines", "a\nb\nc\n", "a\n", "x ", "x b\nc\n"],
    ["prefers an exact match", "a \nb\na\nb\n", "a\nb", "x", "a \nb\nx\n"],
    ["ignores trailing space, and keeps it", "a  \nb \n", "a\nb", "a\nx", "a  \nx\n"],
    ["ignores typographic quotes", "say(“hi”); // it’s\n", '"hi"', "x", "say(x); // it’s\n"],
    ["keeps quotes in untouched lines", "// it’s\nb\n", "// it's\nb", "// it's\nx", "// it’s\nx\n"],
    [
      "indents new text like the file",
      "def f():\n    if a:\n        b()\n",
      "if a:\n    b()",
      "if a:\n    if c:\n        d()\ne()",
      "def f():\n    if a:\n        if c:\n            d()\n    e()\n",
    ],
    [
      "turns spaces into the file's tabs",
      "\tif (a) {\n\t\tb();\n\t}\n",
      "  if (a) {\n    b();\n  }",
      "  if (a) {\n    if (c)\n      d();\n  }",
      "\tif (a) {\n\t\tif (c)\n\t\t\td();\n\t}\n",
    ],
    [
      "finds tabs from one line",
      "\ta();\n",
      "    a();",
      "    if (x)\n        a();",
      "\tif (x)\n\t\ta();\n",
    ],
    ["removes surplus indentation", "a\nb\n", "  a\n  b", "  a\n    c\n  b", "a\n  c\nb\n"],
    [
      "allows a quote that starts at the first word",
      "  if (a) { \n    b();\n  }\n",
      "if (a) {\n    b();\n  }",
      "if (z) {\n    b();\n      c();\n  }",
      "  if (z) {\n    b();\n      c();\n  }\n",
    ],
  ])("%s", (_, file, oldText, newText, expected) => {
    expect(textOf(edit(file, oldText, newText))).toBe(expected);
  });

  test("gives the new text's lines, and a note only for a loose match", () => {
    const exact = edit("a\nb\nc\n", "b\n", "x\ny\n");

    expect(exact).toEqual({ ok: true, bytes: expect.anything(), startLine: 2, endLine: 3 });
    expect(edit("a\nb\n", " b", " x").note).toContain("indentation");
  });

  test("an ASCII edit keeps all other bytes of a file that is not UTF-8", () => {
    const result = replaceText(latin1("caf\xe9 \x80 = 1\n\xfc\n"), "= 1", "= 2");
    expect(result.bytes).toEqual(latin1("caf\xe9 \x80 = 2\n\xfc\n"));
  });

  test.each(["5 €", "→", "é"])("refuses to guess the bytes of %s in such a file", (text) => {
    const file = latin1("\xe9 = 1\na\n");
    const refusal = { ok: false, kind: "encoding", message: expect.stringContaining("not UTF-8") };

    expect(replaceText(file, "a", text)).toMatchObject(refusal);
    expect(replaceText(file, "1", text)).toMatchObject(refusal);
    expect(replaceLines(file, 3, 2, text)).toMatchObject(refusal);
    expect(rewriteText(file, `é = 1\n${text}\n`)).toMatchObject(refusal);
  });

  test("edits UTF-8 text in a file that has one stray byte", () => {
    const file = (word) => Buffer.concat([latin1("\xff\n"), Buffer.from(`${word}\n`)]);
    expect(replaceText(file("驗收"), "收", "證").bytes).toEqual(file("驗證"));
  });

  test.each([
    ["empty", "a\n", "", "x"],
    ["no_change", "a\n", "a", "a"],
    ["binary", "a\0", "a", "x"],
    ["ambiguous", "aaa", "aa", "x"],
    ["ambiguous", " a\n b\n  a\n  b\n", "a\nb", "x"],
    ["no_match", "total = a + b\n", "total = a - b", "x"],
    ["no_match", "a\n\nb\n", "  \n", "x"],
  ])("refuses as %s in %j", (kind, file, oldText, newText) => {
    expect(edit(file, oldText, newText)).toMatchObject({ ok: false, kind });
  });

  test("names the lines of several matches", () => {
    expect(edit("x\na\nx\n", "x", "y").message).toContain("2 places, at lines 1, 3");
  });

  test("shows the closest real lines on a miss", () => {
    const file = `${"const filler = 0;\n".repeat(50)}const total = price * count;\n${"f();\n".repeat(50)}`;
    const { message } = edit(file, "const total = price + count;", "x");

    expect(message).toContain("51\tconst total = price * count;");
    expect(message.split("\n").length).toBeLessThan(8);
  });

  test("says when the new text is already there", () => {
    expect(edit("a\nnew()\n", "old()", "new()").message).toContain("already there, at line 2");
  });

  test("points out line numbers copied from read_file", () => {
    expect(edit("a\nb\n", "1\ta\n2\tb", "x").message).toContain("read_file's line numbers");
  });
});

describe("replaceLines", () => {
  test.each([
    ["replaces", "a\r\nb\r\nc\r\n", 2, 2, "x\ny", "a\r\nx\r\ny\r\nc\r\n"],
    ["deletes", "a\nb\nc\n", 1, 2, "", "c\n"],
    ["blanks a line", "a\nb\n", 1, 1, "\n", "\nb\n"],
    ["inserts after the BOM", `${BOM}a\n`, 1, 0, "x\n", `${BOM}x\na\n`],
    ["appends where there is no final newline", "a\r\nb", 3, 2, "x\n", "a\r\nb\r\nx"],
    ["fills an empty file", "", 1, 0, "x", "x\n"],
  ])("%s", (_, file, start, end, text, expected) => {
    expect(textOf(replaceLines(Buffer.from(file), start, end, text))).toBe(expected);
  });

  test.each([
    [0, 1],
    [2, 0],
    [1, 3],
    [4, 3],
    [1.5, 2],
  ])("refuses lines %d to %d of two", (start, end) => {
    expect(replaceLines(Buffer.from("a\nb\n"), start, end, "x").kind).toBe("bad_range");
  });

  test("refuses to change nothing", () => {
    expect(replaceLines(Buffer.from("a\n"), 1, 1, "a").kind).toBe("no_change");
  });
});

describe("rewriteText", () => {
  test("writes a new file as given", () => {
    expect(textOf(rewriteText(undefined, "a\r\nb"))).toBe("a\r\nb");
  });

  test.each([
    ["with a mark", Buffer.from(`${BOM}a\r\n`, "utf16le")],
    ["big-endian", Buffer.from(`${BOM}a\r\n`, "utf16le").swap16()],
    ["with no zero byte", Buffer.from(`${BOM}驗收`, "utf16le")],
    ["with no mark", Buffer.from("a\r\n", "utf16le")],
  ])("refuses to replace UTF-16 %s", (_, file) => {
    expect(rewriteText(file, "a\n").message).toContain("UTF-16");
  });

  test("keeps the bytes of text that moves within a file that is not UTF-8", () => {
    const result = rewriteText(latin1("a\n\xe9\nb\n\xfc\n"), "ü\nx é\n");
    expect(result.bytes).toEqual(latin1("\xfc\nx \xe9\n"));
  });

  test("keeps an existing file's BOM and endings", () => {
    expect(textOf(rewriteText(Buffer.from(`${BOM}a\r\n`), "x\ny\n"))).toBe(`${BOM}x\r\ny\r\n`);
  });
});

describe("for any file", () => {
  const runs = { seed: 9, numRuns: 500 };
  const word = fc.string({
    unit: fc.constantFrom("a", "b", " ", "\t", "$&", "é", "😀"),
    maxLength: 4,
  });
  const line = fc.record({
    text: word,
    ending: fc.constantFrom("\n", "\r\n"),
    stray: fc.constantFrom("", "\xff"),
  });
  const lines = fc.array(line, { maxLength: 6 });
  const bytesOf = (list) =>
    Buffer.concat(list.flatMap((l) => [latin1(l.stray), Buffer.from(l.text + l.ending)]));

  test("an edit keeps every byte of the other lines", () => {
    const property = fc.property(lines, lines, fc.constantFrom("", BOM), (above, below, bom) => {
      const file = (text) =>
        Buffer.concat([Buffer.from(bom), bytesOf(above), Buffer.from(text), bytesOf(below)]);
      const number = above.length + 1;

      expect(replaceText(file("OLD\r\n"), "OLD", "$&").bytes).toEqual(file("$&\r\n"));
      expect(replaceLines(file("OLD\n"), number, number, "N").bytes).toEqual(file("N\n"));
    });
    fc.assert(property, runs);
  });

  test("a unique exact match is a plain splice", () => {
    const text = fc.array(word, { maxLength: 3 }).map((parts) => parts.join("\n"));
    const property = fc.property(text, text, text, text, text, (head, left, right, added, tail) => {
      const oldText = `${left}#${right}`;
      const file = (middle) => `${head}${middle}${tail}.\n`;
      expect(textOf(edit(file(oldText), oldText, added))).toBe(file(added));
    });
    fc.assert(property, runs);
  });

  test("rewriting it with its own text changes nothing", () => {
    const property = fc.property(lines, (list) => {
      const bytes = bytesOf(list.map((l) => ({ ...l, stray: "" })));
      expect(rewriteText(bytes, bytes.toString().replaceAll("\r\n", "\n")).bytes).toEqual(bytes);
    });
    fc.assert(property, runs);
  });
});
