// What a source file offers to others, by its outline.
import { type Definition, outlineOf } from "../syntax/outline.js";
import { createParse } from "../syntax/parser.js";
import { MAX_SOURCE_LENGTH } from "../syntax/tree.js";
import { ecosystemOfFormat, grammarOf } from "./formats.js";
import type { Listed, Syntax } from "./shared/syntax.js";

export interface Export {
  name: string;
  /** The class or type that it is a member of. */
  owner?: string;
  line: number;
}

export interface Exports {
  offered: Export[];
  /** The names that it takes from other files and passes on. */
  passedOn: ReadonlySet<string>;
}

/** Undefined for a language without a grammar, and for a text beyond the parser's bounds. */
export async function exportsOf(path: string, text: string): Promise<Exports | undefined> {
  const grammar = grammarOf(path);
  const syntax = ecosystemOfFormat(grammar?.name)?.syntax;
  if (!grammar || !syntax || text.length > MAX_SOURCE_LENGTH) return undefined;

  return createParse()(grammar, text, (root) => {
    const { definitions } = outlineOf(root, text, syntax);
    const listed = root.namedChildren.flatMap((statement) =>
      (syntax.listedBy?.(statement) ?? []).map((each) => ({
        ...each,
        line: statement.startPosition.row + 1,
      })),
    );
    const own = new Set(definitions.map(({ name }) => name));

    return {
      offered: [
        ...offeredBy(definitions, listed, syntax),
        ...listed.filter(({ isIncidental }) => !isIncidental),
      ],
      passedOn: new Set(listed.map(({ name }) => name).filter((name) => !own.has(name))),
    };
  });
}

function offeredBy(definitions: Definition[], listed: Listed[], syntax: Syntax): Export[] {
  const locals = new Set(listed.map(({ name, local }) => local ?? name));
  const owners: (Definition | undefined)[] = [];

  return definitions.flatMap((definition) => {
    const { depth, name, line } = definition;
    const owner = owners[depth - 1];
    const isOffered = (depth === 0 || !!owner) && syntax.isExported(definition, owner);
    owners[depth] = isOffered || (depth === 0 && locals.has(name)) ? definition : undefined;

    return isOffered && !syntax.onlyExtends?.test(definition.signature)
      ? { name, owner: owner?.name, line }
      : [];
  });
}
