import {
  buildClientSchema,
  type DocumentNode,
  execute,
  GraphQLError,
  getNamedType,
  parse,
  specifiedRules,
  validate,
} from "graphql";
import { Refusal } from "../model/refusals.js";
import { requireToken } from "./auth.js";
import { rootNode } from "./graphql-nodes.js";

const ERROR_TYPES = { 403: "FORBIDDEN", 404: "NOT_FOUND", 422: "UNPROCESSABLE" };

const isConnection = (type) => Boolean(type) && getNamedType(type).name.endsWith("Connection");

/** GitHub's own rule, which the schema does not express. A bare count needs no bounds. */
function connectionsNeedBounds(context) {
  return {
    Field(field) {
      if (!isConnection(context.getType())) return;

      const bounded = field.arguments.some(({ name }) => ["first", "last"].includes(name.value));
      const counts = field.selectionSet?.selections.every(
        (one) => one.name?.value === "totalCount",
      );
      if (bounded || counts) return;

      const message =
        "You must provide a `first` or `last` value to properly paginate " +
        `the \`${field.name.value}\` connection.`;
      context.reportError(new GraphQLError(message, { nodes: field }));
    },
  };
}

function connection(items, { first, last, after, before }, pageSize) {
  const asked = first ?? last;
  const page = () => {
    if (!(asked >= 1 && asked <= 100)) {
      throw new Refusal(422, "A connection's `first` or `last` must be between 1 and 100.");
    }
    return edges;
  };

  const all = items.map((node, index) => ({ node, cursor: btoa(`cursor:${index}`) }));
  const indexOf = (cursor) => {
    const index = all.findIndex((edge) => edge.cursor === cursor);
    if (index < 0) throw new Refusal(422, `\`${cursor}\` does not appear to be a valid cursor.`);
    return index;
  };
  const range = all.slice(after ? indexOf(after) + 1 : 0, before ? indexOf(before) : undefined);
  const size = Math.min(asked, pageSize);
  const edges = first ? range.slice(0, size) : range.slice(-size);

  return {
    totalCount: items.length,
    edges: page,
    nodes: () => page().map((edge) => edge.node),
    pageInfo: {
      hasNextPage: edges.length > 0 && edges.at(-1) !== all.at(-1),
      hasPreviousPage: edges.length > 0 && edges[0] !== all[0],
      startCursor: edges[0]?.cursor ?? null,
      endCursor: edges.at(-1)?.cursor ?? null,
    },
  };
}

/** A field that the stand-in lacks is an error, so that it is never mistaken for a real null. */
function resolveField(source, args, hub, { fieldName, parentType, returnType }) {
  if (!(fieldName in source)) {
    hub.unknownRequests.push(`GraphQL ${parentType.name}.${fieldName}`);
    throw new Error(`The stand-in does not model ${parentType.name}.${fieldName}.`);
  }

  const field = source[fieldName];
  const value = typeof field === "function" ? field(args) : field;
  return isConnection(returnType) ? connection(value, args, hub.pageSize) : value;
}

// Loaded on first use: the schema is megabytes of JSON, and many tests never need it.
async function loadSchema() {
  const { schema } = await import("@octokit/graphql-schema");
  return buildClientSchema(schema.json, { assumeValid: true });
}

async function run(hub, token, { query, variables, operationName }) {
  hub.graphqlSchema ??= loadSchema();
  const schema = await hub.graphqlSchema;

  let document: DocumentNode;
  try {
    document = parse(query ?? "");
  } catch (error) {
    return { errors: [error] };
  }

  const errors = validate(schema, document, [...specifiedRules, connectionsNeedBounds]);
  if (errors.length > 0) return { errors };

  return execute({
    schema,
    document,
    operationName,
    variableValues: variables,
    rootValue: rootNode(hub, token),
    contextValue: hub,
    fieldResolver: resolveField,
  });
}

/** Errors come with status 200, as on GitHub. */
export async function answerGraphql(c) {
  const { data, errors } = await run(c.var.hub, requireToken(c), c.var.body);
  const typed = (error) => ({ type: ERROR_TYPES[error.originalError?.status], ...error.toJSON() });
  return c.json({ data, errors: errors?.map(typed) });
}
