// What the nodes of each grammar mean. Function bodies are never visited, which keeps this fast.
import type { Node } from "web-tree-sitter";
import { type Grammar, MAX_IMPORT_LENGTH } from "./facts.js";

const MAX_USE_DEPTH = 10;

type NodeKind = "definition" | "container" | "wrapper" | "assignment";

export interface Syntax {
  /**
   * By node type. A `definition` is listed; a `container` is listed with its members; a `wrapper`
   * only holds others; an `assignment` is listed when it assigns a function or a class.
   */
  nodes: ReadonlyMap<string, NodeKind>;
  /** What a node imports. */
  imports(node: Node, type: string): string[];
  /** Matches the text of a program's main file. */
  main: RegExp;
}

function nodes(kinds: Partial<Record<NodeKind, string>>): Syntax["nodes"] {
  const order = ["definition", "container", "wrapper", "assignment"] as const;
  return new Map(
    order.flatMap((kind) => (kinds[kind]?.split(/\s+/) ?? []).map((type) => [type, kind] as const)),
  );
}

const JAVASCRIPT: Syntax = {
  nodes: nodes({
    definition: `function_declaration generator_function_declaration function_signature
      method_definition method_signature abstract_method_signature variable_declarator
      type_alias_declaration enum_declaration`,
    container: `class_declaration abstract_class_declaration class interface_declaration
      internal_module module`,
    wrapper: `export_statement ambient_declaration lexical_declaration variable_declaration
      expression_statement`,
    assignment: "assignment_expression field_definition public_field_definition",
  }),
  imports(node, type) {
    if (type !== "import_statement" && type !== "export_statement") return [];
    const source = node.childForFieldName("source");
    return source ? [source.text.slice(1, -1)] : [];
  },
  main: /^#!/,
};

const PYTHON: Syntax = {
  nodes: nodes({
    definition: "function_definition assignment",
    container: "class_definition",
    wrapper: `decorated_definition expression_statement if_statement else_clause try_statement
      except_clause block`,
  }),
  imports(node, type) {
    if (type !== "import_statement" && type !== "import_from_statement") return [];

    const from = node.childForFieldName("module_name")?.text ?? "";
    if (from.length > MAX_IMPORT_LENGTH) return [];

    const prefix = from === "" || from.endsWith(".") ? from : `${from}.`;
    const names = node.childrenForFieldName("name");
    if (names.length === 0) return [from];
    return names.map((name) => prefix + (name.childForFieldName("name") ?? name).text);
  },
  main: /^if __name__ == ["']__main__["']/m,
};

const GO: Syntax = {
  nodes: nodes({
    definition: "function_declaration method_declaration type_spec type_alias const_spec var_spec",
    wrapper: `type_declaration const_declaration var_declaration var_spec_list import_declaration
      import_spec_list`,
  }),
  imports(node, type) {
    const path = type === "import_spec" && node.childForFieldName("path");
    return path ? [path.text.slice(1, -1)] : [];
  },
  main: /^func main\(\)/m,
};

const RUST: Syntax = {
  nodes: nodes({
    definition: `function_item function_signature_item struct_item enum_item union_item type_item
      const_item static_item macro_definition`,
    container: "impl_item trait_item mod_item",
  }),
  imports(node, type) {
    if (type === "use_declaration") return usePaths(node.childForFieldName("argument"));

    const inOwnFile = type === "mod_item" && !node.childForFieldName("body");
    return inOwnFile ? [`self::${node.childForFieldName("name")?.text}`] : [];
  },
  main: /^(?:pub )?(?:async )?fn main\(\)/m,
};

/** `a::{b, c::d}` is `a::b` and `a::c::d`. */
function usePaths(node: Node | null, prefix = "", depth = 0): string[] {
  if (!node || prefix.length > MAX_IMPORT_LENGTH || depth > MAX_USE_DEPTH) return [];

  const path = node.childForFieldName("path")?.text ?? "";
  switch (node.type) {
    case "use_list":
      return node.namedChildren.flatMap((each) => usePaths(each, prefix, depth + 1));
    case "scoped_use_list":
      return usePaths(node.childForFieldName("list"), `${prefix}${path}::`, depth);
    case "use_as_clause":
      return [prefix + path];
    default:
      return [prefix + node.text];
  }
}

const JAVA: Syntax = {
  nodes: nodes({
    definition: "method_declaration constructor_declaration annotation_type_declaration",
    container: "class_declaration interface_declaration enum_declaration record_declaration",
    wrapper: "enum_body_declarations",
  }),
  imports(node, type) {
    const name = type === "import_declaration" && node.firstNamedChild;
    return name ? [name.text] : [];
  },
  main: /\bstatic void main\(/,
};

export const SYNTAXES: Readonly<Record<Grammar, Syntax>> = {
  typescript: JAVASCRIPT,
  tsx: JAVASCRIPT,
  javascript: JAVASCRIPT,
  python: PYTHON,
  go: GO,
  rust: RUST,
  java: JAVA,
};
