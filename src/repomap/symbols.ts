import { definitionsOf } from "./facts.js";
import type { MappedFile } from "./map.js";

/** Where a file defines `name`, or `Owner.name`, and where the definition after it begins. */
export function placesOf(
  qualified: string,
  { path, facts }: MappedFile,
): { path: string; line: number; nextLine?: number }[] {
  const [name = "", owner] = wordsOf(qualified).reverse();
  if (!facts?.outline.includes(name)) return [];

  const definitions = definitionsOf(facts);

  return definitions.flatMap(({ line, depth, name: own, signature }, index) => {
    if (wordsOf(own).at(-1) !== name) return [];

    // Go names a method's owner in its signature.
    const container = definitions.slice(0, index).findLast((it) => it.depth < depth);
    if (owner && !wordsOf(`${container?.name ?? ""} ${signature}`).includes(owner)) return [];

    const next = definitions.slice(index + 1).find((it) => it.depth <= depth && it.line > line);
    return [{ path, line, nextLine: next?.line }];
  });
}

function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}_$]+/gu) ?? [];
}
