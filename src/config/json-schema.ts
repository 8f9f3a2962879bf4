import { z } from "zod";
import type { RepositoryFormat } from "./repository.js";

type Schema = z.core.JSONSchema.JSONSchema;

/** What an editor shows beside each key. */
const DESCRIPTIONS: Readonly<Record<string, string>> = {
  label: "The label that starts work.",
  base: "The branch that new pull requests start from and target. Default: the default branch.",
  setup: "Commands that install dependencies. Only these have network. Default: detected.",
  build: "Commands that run offline in every checkout, before the checks. Default: detected.",
  checks: "Commands that must pass. [] means that there are none. Default: detected.",
  reports: "Patterns for the XML test reports that the checks write, for any runner.",
  env: "Variables for every command, besides the workflow's. Never secrets. {} means none.",
  services: "Servers that run beside every command. [] means none. Default: the workflows'.",
  runtime: "Versions among the operator's toolchains. Default: the repository's version files.",
  proof: "How Forge shows that the tests depend on the change.",
  "proof.minutes": "The time that proof may take, after the checks.",
  "proof.hunks": "Whether to undo each hunk in turn, to find those that no test notices.",
  "proof.independent": "Whether a second author, who never sees the change, writes tests for it.",
  approval: "plan: no edit before a maintainer approves the plan. diff: no push before the diff.",
  protected_paths: "Patterns that Forge may not change, besides workflows and this file.",
  budget: "Limits per run.",
  "budget.usd": "Dollars. This needs a model whose price is known.",
  "budget.tokens": "Tokens sent and received.",
  "budget.steps": "Replies of the model.",
  "budget.minutes": "Working time. Waiting does not count.",
  ci: "Repair of failing CI.",
  "ci.repair": "Which pull requests are repaired unasked.",
  "ci.max_attempts": "Repairs of one pull request, until a person pushes.",
  commits: "How Forge makes its commits.",
  "commits.signed": "Whether Forge publishes through the API, so that GitHub signs them.",
  mcp: "The names of the operator's MCP servers that the agent may use.",
  branch_prefix: "How the name of every branch that Forge makes begins.",
  allowed_bots: "Bots, such as renovate[bot], whose labels and commands count as a writer's.",
  resolve_threads: "Whether Forge resolves the review threads that it addressed.",
  verify: "Which pull requests Forge verifies unasked.",
  show_cost: "Whether Forge says on GitHub what a run cost.",
  enabled: "false pauses Forge in this repository.",
};

/** The JSON Schema of `.github/forge.yml`, for editors. The parser forgives more spellings. */
export function jsonSchemaOf({ schema, runtimes }: RepositoryFormat): Schema {
  const versions = runtimes.map(({ name, title, example }) => [
    `runtime.${name}`,
    `The version of ${title}, such as ${example}.`,
  ]);
  const descriptions = { ...DESCRIPTIONS, ...Object.fromEntries(versions) };
  const parsed = z.toJSONSchema(schema, {
    target: "draft-7",
    unrepresentable: "any",
  });

  return {
    $schema: parsed.$schema,
    title: ".github/forge.yml",
    ...asWritten(parsed, [], descriptions),
  };
}

/** Zod describes what the parser returns. A person may leave any key out, or leave it empty. */
function asWritten(
  { required: _, ...schema }: Schema,
  path: readonly string[],
  descriptions: typeof DESCRIPTIONS,
): Schema {
  const described = { description: descriptions[path.join(".")], ...schema };

  if (schema.properties) {
    const entries = Object.entries(schema.properties).map(([key, value]) => [
      key,
      typeof value === "object" ? asWritten(value, [...path, key], descriptions) : value,
    ]);
    return { ...described, type: ["object", "null"], properties: Object.fromEntries(entries) };
  }

  if (path[0] === "env") {
    const additionalProperties: Schema = { type: ["string", "number", "boolean", "null"] };
    return { description: described.description, type: ["object", "null"], additionalProperties };
  }

  // YAML reads a version such as 3.12 as a number.
  if (path[0] === "runtime") {
    return { description: described.description, type: ["string", "number", "null"] };
  }
  if (schema.enum) return { ...described, type: ["string", "null"], enum: [...schema.enum, null] };

  // One item may stand for a list.
  const also = schema.type === "array" ? (["string", "null"] as const) : (["null"] as const);
  return schema.type ? { ...described, type: [schema.type, ...also].flat() } : described;
}
