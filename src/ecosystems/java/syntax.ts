import { bundledGrammar } from "../../syntax/grammar.js";
import { nodeKinds } from "../../syntax/outline.js";
import type { Syntax } from "../shared/syntax.js";

export const syntax: Syntax = {
  grammars: [bundledGrammar("java", ["java"])],
  nodes: nodeKinds({
    definition: "method_declaration constructor_declaration annotation_type_declaration",
    container: "class_declaration interface_declaration enum_declaration record_declaration",
    wrapper: "enum_body_declarations",
  }),
  importsOf(node, type) {
    const name = type === "import_declaration" && node.firstNamedChild;
    return name ? [name.text] : [];
  },
  importsInText: () => [],
  moduleOf: (text) => /^package ([\w.]+);/m.exec(text)?.[1],
  isExported: ({ signature }, owner) =>
    /\b(?:public|protected) /.test(signature) ||
    (/\binterface /.test(owner?.signature ?? "") && !/\bprivate /.test(signature)),
  main: /\bstatic void main\(/,
};
