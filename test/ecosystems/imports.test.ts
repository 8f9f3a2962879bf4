import { expect, test } from "vitest";
import { grammarOf, manifestFormatOf } from "../../src/ecosystems/formats.js";
import { createResolver } from "../../src/ecosystems/imports.js";
import { readSource } from "../../src/ecosystems/read-source.js";
import { createParse } from "../../src/syntax/parser.js";

test("imports are read and resolved without a map", async () => {
  const parse = createParse();
  const files = [];
  for (const [path, text] of Object.entries({
    "app.ts": 'import "ui"; import "left-pad";',
    "ui/package.json": '{ "name": "ui", "main": "dist/start.js" }',
    "ui/src/start.ts": "",
  })) {
    const format = grammarOf(path)?.name ?? manifestFormatOf(path);
    files.push({ path, format, isSource: true, declared: await readSource(parse, format, text) });
  }

  const [app] = files;
  const resolve = createResolver(files);
  expect(app.declared.imports.map((name) => resolve(app, name))).toEqual([
    "ui/src/start.ts",
    undefined,
  ]);
});
