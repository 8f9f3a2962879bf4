// Code that stands in a test file, and may yet never run.
import { type Branch, lineAt, type Span, written } from "../../syntax/tree.js";
import { type Code, captured, contains, nearest } from "./code.js";
import type { Mark } from "./marks.js";
import type { Binding } from "./variables.js";

export type Condition = Omit<Mark, "kind">;

/** Finds the condition without which a node does not run. With a `test`, only one inside it. */
export function conditionsIn(
  code: Code,
  bindings: Binding[],
): (inner: Branch, test?: Span) => Condition | undefined {
  const blocks = new Set(captured(code, "conditional").map(({ branch }) => branch));
  const uncalled = uncalledIn(code, bindings);

  return (inner, test) => {
    for (let node: Branch | undefined = inner; node?.parent; node = node.parent) {
      if (test && (!contains(test, node) || contains(node, test))) break;

      const heading = blocks.has(node)
        ? { first: node.parent.first, last: node.first - 1 }
        : test && uncalled.get(node);
      if (heading) {
        return {
          line: lineAt(code, heading.first),
          text: written(code, heading),
          conditional: true,
        };
      }
    }
    return undefined;
  };
}

/** The functions inside others whose name stands nowhere else in the file, with that name. */
function uncalledIn(code: Code, bindings: Binding[]): Map<Branch, Span> {
  const uses = new Map<string, number>();
  for (const { text } of code.leaves) uses.set(text, (uses.get(text) ?? 0) + 1);

  const functionOf = nearest(code, "function");
  const functions = new Set(captured(code, "function").map(({ branch }) => branch));

  return new Map(
    bindings.flatMap((binding) => {
      const named = binding.value ?? binding.definition;
      const isInner = named && functions.has(named) && functionOf(named);
      return isInner && uses.get(binding.name) === 1 ? [[named, binding] as const] : [];
    }),
  );
}
