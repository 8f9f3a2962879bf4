import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readTextFile } from "../../src/config/read-text.js";
import { tempDir } from "../support/temp.js";

function saved(bytes) {
  const file = join(tempDir(), "notes.md");
  writeFileSync(file, bytes);
  return file;
}

test("a file from Windows is read as text", () => {
  expect(readTextFile(saved(Buffer.from("\uFEFFcafé\r\n", "utf16le")))).toBe("café\n");
});

test("a missing file, a folder and a binary file are each named", () => {
  expect(() => readTextFile(join(tempDir(), "gone.md"))).toThrow(/gone.md: there is no such file/);
  expect(() => readTextFile(tempDir())).toThrow(/: it is a folder/);
  expect(() => readTextFile(saved("PK\x03\x04\0\0"))).toThrow(/notes.md is not a text file/);
});

test("a file in a Windows code page is refused with its line, and never guessed at", () => {
  const file = saved(Buffer.from("Prices\r\n5 \x80\r\n", "latin1"));

  expect(() => readTextFile(file)).toThrow(/notes.md, line 2: The file is not saved as UTF-8/);
  expect(readTextFile(saved("kept: \uFFFD"))).toBe("kept: \uFFFD");
});
