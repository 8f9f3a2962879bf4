import { type Definition, outlineOf } from "../syntax/outline.js";
import type { Parse } from "../syntax/parser.js";
import { ecosystemOfFormat } from "./formats.js";
import type { Declared } from "./shared/imports.js";

export interface SourceFacts extends Declared {
  definitions: Definition[];
  /** Whether the file can be started as a program. */
  main?: boolean;
}

/** What a file of code or a manifest says. Undefined when it is too slow to parse. */
export async function readSource(
  parse: Parse,
  format: string,
  text: string,
): Promise<SourceFacts | undefined> {
  const ecosystem = ecosystemOfFormat(format);
  const readManifest = ecosystem?.imports.manifests.get(format);
  if (readManifest) return { definitions: [], ...readManifest(text) };

  const grammar = ecosystem?.syntax.grammars.find(({ name }) => name === format);
  if (!ecosystem || !grammar) throw new Error(`No ecosystem reads the format "${format}".`);

  const { syntax } = ecosystem;
  const outline = await parse(grammar, text, (root) => outlineOf(root, text, syntax));
  if (!outline) return undefined;

  return {
    definitions: outline.definitions,
    imports: [...new Set([...outline.imports, ...syntax.importsInText(text)])],
    module: syntax.moduleOf(text),
    main: syntax.main.test(text),
  };
}
