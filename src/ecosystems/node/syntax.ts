import type { Node } from "web-tree-sitter";
import { bundledGrammar } from "../../syntax/grammar.js";
import { nodeKinds } from "../../syntax/outline.js";
import type { Listed, Syntax } from "../shared/syntax.js";

const IMPORT_CALL = /\b(?:require|import)\(["']([^"'\n]{1,200})["']\)/g;
const PASSES_ALL_ON = /^(?:export \* from|module\.exports = require\()/;
const EXPORTING = /^(?:export |\w+\.prototype\.[^_])/;

export const syntax: Syntax = {
  grammars: [
    bundledGrammar("typescript", ["ts", "mts", "cts"]),
    bundledGrammar("tsx", ["tsx"]),
    bundledGrammar("javascript", ["js", "jsx", "mjs", "cjs"]),
  ],
  nodes: nodeKinds({
    definition: `function_declaration generator_function_declaration function_signature
      method_definition method_signature abstract_method_signature variable_declarator
      type_alias_declaration enum_declaration`,
    container: `class_declaration abstract_class_declaration class interface_declaration
      internal_module module`,
    wrapper: "expression_statement",
    prefix: "export_statement ambient_declaration lexical_declaration variable_declaration",
    assignment: "assignment_expression field_definition public_field_definition",
  }),
  importsOf(node, type) {
    if (type !== "import_statement" && type !== "export_statement") return [];
    const source = node.childForFieldName("source");
    return source ? [source.text.slice(1, -1)] : [];
  },
  importsInText: (text) => [...text.matchAll(IMPORT_CALL)].map(([, name = ""]) => name),
  moduleOf: () => undefined,
  isExported: ({ signature }, owner) =>
    owner ? !/^(?:private |[#_])/.test(signature) : EXPORTING.test(signature),
  listedBy,
  main: /^#!/,
};

function listedBy(statement: Node): Listed[] {
  const inner = statement.firstNamedChild;
  if (PASSES_ALL_ON.test(statement.text)) return [{ name: "*", isIncidental: true }];
  if (statement.type === "export_statement") {
    return membersOf(statement.childForFieldName("value") ?? inner);
  }

  const target = inner?.type === "assignment_expression" && inner.childForFieldName("left")?.text;
  const value = inner?.childForFieldName("right") ?? null;
  if (target === "module.exports") return membersOf(value);

  const name = target && /^(?:module\.)?exports\.([\w$]+)$/.exec(target)?.[1];
  return name ? [{ name, local: value?.type === "identifier" ? value.text : undefined }] : [];
}

/** Of `{ a, b as c }`, of an object, or of a name alone. */
function membersOf(node: Node | null): Listed[] {
  if (node?.type === "identifier") return [{ name: node.text }];
  if (node?.type !== "export_clause" && node?.type !== "object") return [];

  return node.namedChildren.flatMap((member) => {
    const field = (name: string): string | undefined => member.childForFieldName(name)?.text;
    const short = member.type === "shorthand_property_identifier" ? member.text : undefined;
    const name = short ?? field("alias") ?? field("name") ?? field("key");

    return name ? { name, local: field("name") ?? field("value") } : [];
  });
}
