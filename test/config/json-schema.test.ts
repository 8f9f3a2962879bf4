import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { z } from "zod";
import { parseRepositoryConfig, repositoryJsonSchema } from "../../src/project/config.js";

const published = JSON.parse(readFileSync("forge.schema.json", "utf8"));

function* sectionsOf(schema, path = []) {
  if (!schema.properties) return;

  yield [path, schema.properties];
  for (const [key, inner] of Object.entries(schema.properties)) {
    yield* sectionsOf(inner, [...path, key]);
  }
}

test("forge.schema.json is current (npm run schema writes it)", () => {
  expect(published).toEqual(repositoryJsonSchema());
});

test("it has exactly the keys that the parser names, each with a description", () => {
  for (const [path, properties] of sectionsOf(published)) {
    const stranger = path.reduceRight((inner, key) => ({ [key]: inner }), { zzzzzzzz: 1 });
    const [{ message }] = parseRepositoryConfig(JSON.stringify(stranger)).problems;

    expect(message).toContain(`The keys here are: ${Object.keys(properties).join(", ")}.`);
    expect(Object.keys(properties).filter((key) => !properties[key].description)).toEqual([]);
  }
});

test.each([
  [true, "checks: npm test"],
  [true, "setup: []\nbuild:\nbudget: { usd: 2.5 }"],
  [true, "runtime: { node: 22, python: '3.12' }"],
  [true, "approval: diff\nci: { repair: off, max_attempts: 0 }"],
  [false, "aproval: diff"],
  [false, "approval: always"],
  [false, "budget: { steps: 0 }"],
  [false, "budget: { dollars: 1 }"],
  [false, "enabled: maybe"],
])("the schema and the parser both say %s to %j", (valid, text) => {
  expect(z.fromJSONSchema(published).safeParse(parse(text)).success).toBe(valid);
  expect(parseRepositoryConfig(text).ok).toBe(valid);
});
