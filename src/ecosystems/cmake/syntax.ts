import type { Node } from "web-tree-sitter";
import { bundledGrammar } from "../../syntax/grammar.js";
import { nodeKinds } from "../../syntax/outline.js";
import type { Syntax } from "../shared/syntax.js";

/** C++'s grammar reads nearly all of C too. */
export const syntax: Partial<Syntax> = {
  grammars: [bundledGrammar("cpp", ["c", "cc", "cpp", "cxx", "h", "hh", "hpp"])],
  nodes: nodeKinds({
    definition: `function_definition declaration field_declaration type_definition
      alias_declaration enum_specifier preproc_function_def`,
    container: "class_specifier struct_specifier namespace_definition",
    wrapper: `template_declaration linkage_specification declaration_list
      preproc_if preproc_ifdef preproc_elif preproc_else`,
  }),
  nameOf,
  main: /^(?:int )?(?:\w+ )?main *\(/m,
};

/** In `char *(*name)(void)`, the name is the innermost declarator. */
function nameOf(node: Node): Node | undefined {
  let name = node.childForFieldName("declarator") ?? node.childForFieldName("name");

  while (name?.type.endsWith("_declarator")) {
    name = name.childForFieldName("declarator") ?? name.lastNamedChild;
  }
  return name ?? undefined;
}
