import { posix } from "node:path";
import { bundledGrammar } from "../../syntax/grammar.js";
import { nodeKinds } from "../../syntax/outline.js";
import { foldersAbove } from "../shared/file-names.js";
import { existing, first, type Imports } from "../shared/imports.js";
import type { Syntax } from "../shared/syntax.js";

const REQUIRE = /^[ \t]*(?:require(_relative)?|autoload[ (]+:\w+,)[ (]+["']([\w./-]+)["']/gm;
const LOAD_PATH = ["lib", "test", "spec"];

export const syntax: Partial<Syntax> = {
  grammars: [bundledGrammar("ruby", ["rb"])],
  nodes: nodeKinds({
    definition: "method singleton_method",
    container: "class module",
    wrapper: "singleton_class body_statement",
  }),
  importsInText: (text) =>
    [...text.matchAll(REQUIRE)].map(([, relative, name = ""]) => (relative ? `./${name}` : name)),
  // Any file can reopen a class, so a definition that leaves one file may well live on.
  isExported: () => false,
  main: /^if (?:__FILE__ == \$|\$\w+ == __FILE__)/m,
  obeyedComments: /^# *frozen_string_literal:/,
  quotesDiffer: true,
};

export const imports: Partial<Imports> = {
  createResolver:
    (_files, paths) =>
    ({ path }, name) => {
      const folders = name.startsWith("./")
        ? [posix.dirname(path)]
        : foldersAbove(path).flatMap((above) => LOAD_PATH.map((it) => above + it));

      return first(folders, (folder) => existing(paths, posix.join(folder, name), [".rb", ""]));
    },
};
