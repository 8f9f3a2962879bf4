import { bundledGrammar } from "../../syntax/grammar.js";
import { nodeKinds } from "../../syntax/outline.js";
import type { Syntax } from "../shared/syntax.js";

export const syntax: Syntax = {
  grammars: [bundledGrammar("go", ["go"])],
  nodes: nodeKinds({
    definition: "function_declaration method_declaration type_spec type_alias const_spec var_spec",
    wrapper: "var_spec_list import_declaration import_spec_list",
    prefix: "type_declaration const_declaration var_declaration",
  }),
  importsOf(node, type) {
    const path = type === "import_spec" && node.childForFieldName("path");
    return path ? [path.text.slice(1, -1)] : [];
  },
  importsInText: () => [],
  moduleOf: () => undefined,
  isExported: ({ name }) => /^\p{Lu}/u.test(name),
  main: /^func main\(\)/m,
};
