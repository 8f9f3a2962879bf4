// People's scripts, settings and stored runs depend on these names. public-names.json lists the
// released ones: a new name needs no entry until it is released, and no entry is ever taken out.
import { sql } from "drizzle-orm";
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { BUILT_IN_TOOLS } from "../src/agent/tools/registry.js";
import { COMMANDS } from "../src/app/commands/index.js";
import { MCP_VARIABLES } from "../src/config/mcp.js";
import { MODEL_VARIABLES } from "../src/config/model.js";
import { OPERATOR_VARIABLES } from "../src/config/operator.js";
import { runEventSchema } from "../src/domain/events.js";
import { repositoryJsonSchema } from "../src/project/config.js";
import { createRoutes } from "../src/server/dashboard/routes.js";
import { WEBHOOK_PATH } from "../src/server/webhooks/endpoint.js";
import { openStore } from "../src/store/open.js";
import released from "./public-names.json" with { type: "json" };
import { prepareDataDir } from "./support/database.js";
import { ADMIN_TOKEN, runForge } from "./support/forge-process.js";
import { tempDir } from "./support/temp.js";

const log = pino({ level: "silent" });

function expectKept(kind, names) {
  expect(released[kind].length).toBeGreaterThan(0);
  expect(released[kind].filter((name) => !names.includes(name))).toEqual([]);
}

/** The entries of one section of a help text, each on one line. */
function entriesOf(help, heading) {
  const section = help.split("\n\n").find((text) => text.startsWith(`${heading}:\n`)) ?? "";
  return section
    .split(/\n {2}(?=\S)/)
    .slice(1)
    .map((entry) => entry.replace(/\n +/g, " "));
}

/** A command, its flags and their choices, and the same for every command below it. */
async function commandLineNames(cwd, words = []) {
  const { stdout } = await runForge([...words, "--help"], { cwd });
  const command = ["forge", ...words].join(" ");
  const names = [command];

  for (const entry of entriesOf(stdout, "Options")) {
    const flags = entry.split("  ")[0].match(/(?<=^| )--?[\w-]+/g);
    const choices = /\(choices: (.*?)(, default.*)?\)/.exec(entry)?.[1].match(/[\w-]+/g) ?? [];

    names.push(...flags.map((flag) => `${command} ${flag}`));
    names.push(...choices.map((choice) => `${command} ${flags.at(-1)}=${choice}`));
  }

  const below = entriesOf(stdout, "Commands")
    .map((entry) => entry.split(" ")[0])
    .filter((word) => word !== "help")
    .map((word) => commandLineNames(cwd, [...words, word]));
  return [...names, ...(await Promise.all(below)).flat()];
}

/** Every key of a JSON Schema as `a.b`, and every value that a key is limited to as `a.b=value`. */
function namesIn(schema, path = "") {
  const { properties = {}, items, allOf = [], anyOf = [], oneOf = [] } = schema;
  const values = [schema.enum, schema.const].flat().filter((value) => typeof value === "string");

  return [
    ...values.map((value) => `${path}=${value}`),
    ...[items ?? [], allOf, anyOf, oneOf].flat().flatMap((part) => namesIn(part, path)),
    ...Object.entries(properties).flatMap(([key, inner]) => {
      const name = path ? `${path}.${key}` : key;
      return [name, ...namesIn(inner, name)];
    }),
  ];
}

const inputOf = (schema) => z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });

function valuesOf(schema, key) {
  return namesIn(inputOf(schema))
    .filter((name) => name.startsWith(`${key}=`))
    .map((name) => name.slice(key.length + 1));
}

/** A parameter's name is not part of a URL, and `:action{stop|retry}` stands for two. */
function pathsOf(pattern) {
  const choice = /:\w+\{([\w|]+)\}/.exec(pattern);
  if (!choice) return [pattern.replace(/:\w+/g, ":")];

  return choice[1].split("|").flatMap((word) => pathsOf(pattern.replace(choice[0], word)));
}

test("every released command and flag is in the help", async () => {
  expectKept("commandLine", await commandLineNames(tempDir()));
});

test("every released slash command is known", () => {
  const names = COMMANDS.map(({ name }) => name);
  expectKept("slashCommands", names);
});

test("every released route is served", () => {
  const { routes } = createRoutes({ adminToken: ADMIN_TOKEN, log });
  const names = routes
    // Middleware, and assets, whose paths change with their content.
    .filter(({ method, path }) => method !== "ALL" && !/\*|^\/assets\//.test(path))
    .flatMap(({ method, path }) => pathsOf(path).map((it) => `${method} ${it}`));

  expectKept("routes", [...names, `POST ${WEBHOOK_PATH}`]);
});

test("every released setting of the operator's is read", () => {
  expectKept("settings", [...OPERATOR_VARIABLES, ...MODEL_VARIABLES, ...MCP_VARIABLES]);
});

test("every released key of forge.yml is there, with its choices", () => {
  expectKept("forgeYml", namesIn(repositoryJsonSchema()));
});

test("every released tool is there, with its arguments and their choices", () => {
  const names = BUILT_IN_TOOLS.flatMap(({ name, input }) => [
    name,
    ...namesIn(inputOf(input), name),
  ]);
  expectKept("tools", names);
});

test("every released metric is reported, with its labels", async () => {
  const store = await openStore({ dataDir: await prepareDataDir(tempDir()), log });
  onTestFinished(() => store.close());

  // The metrics of tools have no samples before a tool was called.
  await store.db.execute(
    sql`insert into counters (name, label, value) values ('tool_errors', 'read_file', 1)`,
  );
  const response = await createRoutes({ store, adminToken: ADMIN_TOKEN, log }).request("/metrics", {
    headers: { authorization: `Bearer ${ADMIN_TOKEN}` },
  });

  const samples = [...(await response.text()).matchAll(/^(\w+)(\{.*\})? /gm)];
  const names = samples.flatMap(([, name, labels = ""]) => [
    name,
    ...(labels.match(/\w+(?==")/g) ?? []).map((label) => `${name}{${label}}`),
  ]);
  expectKept("metrics", names);
});

test("every released type of event can be read", () => {
  expectKept("events", valuesOf(runEventSchema, "type"));
});
