import type { Node } from "web-tree-sitter";
import { bundledGrammar } from "../../syntax/grammar.js";
import { nodeKinds } from "../../syntax/outline.js";
import { MAX_IMPORT_LENGTH } from "../shared/imports.js";
import type { Syntax } from "../shared/syntax.js";

const MAX_USE_DEPTH = 10;

export const syntax: Syntax = {
  grammars: [bundledGrammar("rust", ["rs"])],
  nodes: nodeKinds({
    definition: `function_item function_signature_item struct_item enum_item union_item type_item
      const_item static_item macro_definition`,
    container: "impl_item trait_item mod_item",
  }),
  importsOf(node, type) {
    if (type === "use_declaration") return usePaths(node.childForFieldName("argument"));

    const inOwnFile = type === "mod_item" && !node.childForFieldName("body");
    return inOwnFile ? [`self::${node.childForFieldName("name")?.text}`] : [];
  },
  importsInText: () => [],
  moduleOf: () => undefined,
  isExported: ({ signature }, owner) =>
    /^(?:pub |impl\b)/.test(signature) || /^pub trait /.test(owner?.signature ?? ""),
  onlyExtends: /^impl\b/,
  listedBy(node) {
    const isPublic = node.type === "use_declaration" && node.firstChild?.text === "pub";
    const paths = isPublic ? usePaths(node.childForFieldName("argument")) : [];
    return paths.map((path) => ({ name: path.split("::").at(-1) ?? path }));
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
