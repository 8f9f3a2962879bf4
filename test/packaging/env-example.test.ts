import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const NOT_FORGES_OWN = ["HOME", "XDG_DATA_HOME"];
const COMPOSE_ONLY = ["POSTGRES_PASSWORD"];

const namesIn = (text, pattern) => [...text.matchAll(pattern)].map(([, name]) => name);

test(".env.example lists exactly the variables that the settings' schemas have", () => {
  const read = readdirSync("src/config")
    .map((file) => readFileSync(`src/config/${file}`, "utf8"))
    .filter((source) => source.includes("parseEnvironment("))
    .flatMap((source) => namesIn(source, /^ {2}([A-Z][A-Z_]+): /gm))
    .filter((name) => !NOT_FORGES_OWN.includes(name));
  const listed = namesIn(readFileSync(".env.example", "utf8"), /^(?:# )?([A-Z_]+)=/gm);

  expect(listed.sort()).toEqual([...new Set([...read, ...COMPOSE_ONLY])].sort());
});
