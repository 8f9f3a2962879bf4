import { bundledGrammar } from "../../syntax/grammar.js";
import { nodeKinds } from "../../syntax/outline.js";
import { MAX_IMPORT_LENGTH } from "../shared/imports.js";
import type { Syntax } from "../shared/syntax.js";

export const syntax: Syntax = {
  grammars: [bundledGrammar("python", ["py", "pyi"])],
  nodes: nodeKinds({
    definition: "function_definition assignment",
    container: "class_definition",
    wrapper: `decorated_definition expression_statement if_statement else_clause try_statement
      except_clause block`,
  }),
  importsOf(node, type) {
    if (type !== "import_statement" && type !== "import_from_statement") return [];

    const from = node.childForFieldName("module_name")?.text ?? "";
    if (from.length > MAX_IMPORT_LENGTH) return [];

    const prefix = from === "" || from.endsWith(".") ? from : `${from}.`;
    const names = node.childrenForFieldName("name");
    if (names.length === 0) return [from];
    return names.map((name) => prefix + (name.childForFieldName("name") ?? name).text);
  },
  importsInText: () => [],
  moduleOf: () => undefined,
  isExported: ({ name }) => /^(?:\p{L}[\p{L}\d_]*|__\w+__)$/u.test(name),
  listedBy: (node) =>
    (node.type === "import_from_statement" ? node.childrenForFieldName("name") : []).map(
      (name) => ({ name: (name.childForFieldName("alias") ?? name).text, isIncidental: true }),
    ),
  main: /^if __name__ == ["']__main__["']/m,
};
