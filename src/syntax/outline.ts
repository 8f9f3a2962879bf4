// What a file defines and imports. Function bodies are never visited, which keeps this fast.
import type { Node } from "web-tree-sitter";
import { clip } from "../text/truncate.js";

const MAX_SIGNATURE = 160;
const MAX_NESTING = 12;

const ANNOTATIONS = /^(?:@(?!interface\b)[\w.]+(?:\([^()]*\))?\s+)+/;
const IMPORTED_VALUE = /^(?:require|await import)\(/;
const NAME_FIELDS = ["name", "left", "property", "type"];

export interface Definition {
  line: number;
  /** 0 at the top of the file, 1 in a class, and so on. */
  depth: number;
  name: string;
  signature: string;
}

const NODE_KINDS = ["definition", "container", "wrapper", "prefix", "assignment"] as const;
type NodeKind = (typeof NODE_KINDS)[number];

/** What the nodes of a grammar mean. */
export interface OutlineRules {
  /**
   * By node type. A `definition` is listed; a `container` is listed with its members; a `wrapper`
   * only holds others; a `prefix` is a wrapper whose first words, such as `export const`, belong to
   * its first member's signature; an `assignment` is listed when it assigns a function or a class.
   */
  nodes: ReadonlyMap<string, NodeKind>;
  /** The node of a definition's name, where no field holds it. */
  nameOf?(node: Node): Node | undefined;
  /** What a node imports. */
  importsOf(node: Node, type: string): string[];
}

/** Each kind's node types are separated by white space. */
export function nodeKinds(kinds: Partial<Record<NodeKind, string>>): OutlineRules["nodes"] {
  return new Map(
    NODE_KINDS.flatMap((kind) =>
      (kinds[kind]?.split(/\s+/) ?? []).map((type) => [type, kind] as const),
    ),
  );
}

export interface Outline {
  definitions: Definition[];
  imports: string[];
}

export function outlineOf(root: Node, text: string, rules: OutlineRules): Outline {
  const outline: Outline = { definitions: [], imports: [] };

  function visit(parent: Node, depth: number, nesting: number, lead?: Node): void {
    if (nesting > MAX_NESTING) return;

    for (const [index, node] of parent.namedChildren.entries()) {
      const { type } = node;
      const kind = type === "ERROR" ? "wrapper" : rules.nodes.get(type);
      const first = index === 0 && lead ? lead : node;
      for (const name of rules.importsOf(node, type)) outline.imports.push(name);

      if (kind === "wrapper" || kind === "prefix") {
        const leads = kind === "prefix" && node.firstNamedChild;
        const sameLine = leads && leads.startPosition.row === node.startPosition.row;
        visit(node, depth, nesting + 1, sameLine ? first : undefined);
      } else if (kind) {
        const name = (rules.nameOf ?? nameNodeOf)(node);
        const definition = name && define(node, name, first, text, kind === "assignment");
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
  name: Node,
  first: Node,
  text: string,
  functionsOnly: boolean,
): Omit<Definition, "depth"> | undefined {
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
