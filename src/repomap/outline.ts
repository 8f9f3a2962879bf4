import type { Node } from "web-tree-sitter";
import { clip } from "../core/truncate.js";
import type { Definition } from "./facts.js";
import type { Syntax } from "./syntax.js";

const MAX_SIGNATURE = 160;
const MAX_NESTING = 12;

/** Wrappers whose first words, such as `export const`, belong to their first member's signature. */
const LEADS_IN = /^(?:export_statement|(?:ambient|lexical|variable|type|const|var)_declaration)$/;
const ANNOTATIONS = /^(?:@(?!interface\b)[\w.]+(?:\([^()]*\))?\s+)+/;
const IMPORTED_VALUE = /^(?:require|await import)\(/;
const NAME_FIELDS = ["name", "left", "property", "type"];

export interface Outline {
  definitions: Definition[];
  imports: string[];
}

export function outlineOf(root: Node, text: string, syntax: Syntax): Outline {
  const outline: Outline = { definitions: [], imports: [] };

  function visit(parent: Node, depth: number, nesting: number, lead?: Node): void {
    if (nesting > MAX_NESTING) return;

    for (const [index, node] of parent.namedChildren.entries()) {
      const { type } = node;
      const kind = type === "ERROR" ? "wrapper" : syntax.nodes.get(type);
      const first = index === 0 && lead ? lead : node;
      for (const name of syntax.imports(node, type)) outline.imports.push(name);

      if (kind === "wrapper") {
        const leads = LEADS_IN.test(type) && node.firstNamedChild;
        const sameLine = leads && leads.startPosition.row === node.startPosition.row;
        visit(node, depth, nesting + 1, sameLine ? first : undefined);
      } else if (kind) {
        const definition = define(node, first, text, kind === "assignment");
        if (definition) outline.definitions.push({ ...definition, depth });

        const body = kind === "container" && node.childForFieldName("body");
        if (body) visit(body, depth + 1, nesting + 1);
      }
    }
  }

  visit(root, 0, 0);
  return outline;
}

/** The signature runs from `first` to the body, or to the value if that is no function. */
function define(
  node: Node,
  first: Node,
  text: string,
  functionsOnly: boolean,
): Omit<Definition, "depth"> | undefined {
  const name = nameNodeOf(node);
  if (!name) return undefined;

  const ownBody = node.childForFieldName("body");
  const value = ownBody
    ? null
    : (node.childForFieldName("value") ?? node.childForFieldName("right"));
  const body = ownBody ?? value?.childForFieldName("body");
  if (functionsOnly && !body) return undefined;
  if (value && IMPORTED_VALUE.test(text.slice(value.startIndex, value.startIndex + 20))) {
    return undefined;
  }

  const start = first.startIndex;
  const stop = body ? startOfBody(node, body, text) : (value?.startIndex ?? node.endIndex);
  const end = Math.min(stop, start + 5 * MAX_SIGNATURE);
  const head = text.slice(start, end).replace(ANNOTATIONS, "");
  const signature = (body ? head : (head.split(/\{\r?\n/, 1)[0] ?? ""))
    .replace(/\s+/g, " ")
    .replace(/(?<=\() |,? (?=\))| ?(?:=>|[=:;{])? ?$/g, "");

  return {
    line: name.startPosition.row + 1,
    name: clip(text.slice(name.startIndex, name.endIndex), MAX_SIGNATURE),
    signature: clip(signature, MAX_SIGNATURE),
  };
}

/** In Python, the comments that open a body come before its node. */
function startOfBody(node: Node, body: Node, text: string): number {
  if (text[body.startIndex] === "{") return body.startIndex;
  return (node.children.find(({ type }) => type === "comment") ?? body).startIndex;
}

function nameNodeOf(node: Node): Node | undefined {
  for (const field of NAME_FIELDS) {
    const name = node.childForFieldName(field);
    if (name) return name;
  }
  return undefined;
}
