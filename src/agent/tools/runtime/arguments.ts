import { z } from "zod";
import type { ToolSpec } from "../../../domain/model.js";
import type { Answer } from "./capabilities.js";
import type { Tool } from "./tool.js";

type Schema = z.core.JSONSchema.JSONSchema;

/** These cost tokens in every request, and some providers refuse them. Forge checks them itself. */
const UNSENT_KEYWORDS = [
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "minLength",
  "maxLength",
  "additionalProperties",
];

/** The tool as the model sees it. */
export function specOf({ name, description, input, parameters: given }: Tool): ToolSpec {
  if (given) return { name, description, parameters: given };

  const { $schema: _, ...parameters } = z.toJSONSchema(input, {
    io: "input",
    override: ({ jsonSchema }) => {
      for (const keyword of UNSENT_KEYWORDS) delete jsonSchema[keyword];
    },
  });

  return { name, description, parameters };
}

export function parseArguments(
  tool: Tool,
  spec: ToolSpec,
  json: string,
): Answer<{ input: unknown }> {
  // In another program's schema, null may mean something.
  const given: unknown = JSON.parse(json);
  const parsed = tool.input.safeParse(tool.parameters ? given : repair(given, spec.parameters), {
    error: (issue) => (issue.input === undefined ? "is required" : undefined),
  });
  if (parsed.success) return { ok: true, input: parsed.data };

  const problems = parsed.error.issues.map(
    ({ path, message }) => `${z.core.toDotPath(path) || "arguments"}: ${message}`,
  );
  const message = `${problems.join("; ")}. ${tool.name} takes: ${signature(spec.parameters)}.`;
  return { ok: false, kind: "invalid_arguments", message };
}

function signature({ properties = {}, required = [] }: Schema): string {
  const names = Object.keys(properties).map((key) => (required.includes(key) ? key : `${key}?`));
  return names.join(", ") || "no arguments";
}

/**
 * Mends the slips that have one clear meaning: null for "absent", a number, a truth value or a
 * list sent as a string, and one item in place of a list.
 */
function repair(value: unknown, schema: Schema | boolean | undefined): unknown {
  if (value === null || value === undefined) return undefined;
  if (typeof schema !== "object") return value;

  switch (schema.type) {
    case "integer":
    case "number":
      return typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value;

    case "boolean":
      return value === "true" || value === "false" ? value === "true" : value;

    case "array": {
      const list = unquote(value);
      const items = Array.isArray(schema.items) ? undefined : schema.items;
      return (Array.isArray(list) ? list : [list]).map((item) => repair(item, items));
    }

    case "object": {
      const object = unquote(value);
      if (typeof object !== "object" || !object || Array.isArray(object)) return object;

      return Object.fromEntries(
        Object.entries(object).map(([key, item]) => [key, repair(item, schema.properties?.[key])]),
      );
    }

    default:
      return value;
  }
}

function unquote(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;

  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}
