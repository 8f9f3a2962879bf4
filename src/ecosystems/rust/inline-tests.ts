// Rust keeps unit tests inside source files, so a change's tests cannot be taken file by file.

import { posix } from "node:path";
import { bundledGrammar } from "../../syntax/grammar.js";
import { type Branch, joined, readTree, type Tree, written } from "../../syntax/tree.js";
import type { InlineTests } from "../shared/inline-tests.js";

/** The file itself, or a module or `impl` block in it. */
interface Scope {
  heading: string;
  /** The offset at which more items can be added. */
  end: number;
  tests: { start: number; end: number; text: string }[];
  scopes: Scope[];
}

const GRAMMAR = bundledGrammar("rust", ["rs"]);
const DEEPEST = 20;

const TEST_LINE = /^\s*(?:#\[(?:\w+::)?test\b|assert(?:_eq|_ne)!)/;

/** These are `#[cfg(test)]` items and `#[test]` functions. */
export const inlineTests: InlineTests = {
  mayBeIn: (path) => path.endsWith(".rs"),
  isTestLine: (line) => TEST_LINE.test(line),
  isNamedAfter: (id, path) => id.split(/::| /).includes(moduleOf(path)),
  isExample: (id) => /\.rs -(?: |$)/.test(id),
  split,
};

export function isTestAttribute(text: string): boolean {
  return /^#\[(?:\w+::)?(?:test|rstest|test_case|quickcheck)[\](]/.test(text);
}

function moduleOf(path: string): string {
  return posix.basename(path.replace(/(?:\/mod)?\.rs$/, ""));
}

async function split(before: string | undefined, after: string): Promise<string | undefined> {
  const [base, change] = [await outline(before ?? ""), await outline(after)];
  if (!base || !change || testsOf(base) === testsOf(change)) return undefined;

  let result = "";
  let offset = 0;

  for (const { start, end, text } of editsFor(base, change).sort(
    (one, other) => one.start - other.start,
  )) {
    result += (before ?? "").slice(offset, start) + text;
    offset = end;
  }
  return result + (before ?? "").slice(offset);
}

function editsFor(base: Scope, change: Scope | undefined): Scope["tests"] {
  const unmatched = new Map<string, Scope[]>();
  for (const scope of change?.scopes.toReversed() ?? []) {
    if (!unmatched.get(scope.heading)?.push(scope)) unmatched.set(scope.heading, [scope]);
  }

  const inner = base.scopes.flatMap((scope) =>
    editsFor(scope, unmatched.get(scope.heading)?.pop()),
  );
  const text = change ? testsOf({ ...change, scopes: [...unmatched.values()].flat() }) : "";

  return [
    ...base.tests.map((test) => ({ ...test, text: "" })),
    ...inner,
    { start: base.end, end: base.end, text },
  ];
}

/** A scope's tests, each inside the blocks that it came from. */
function testsOf({ tests, scopes }: Scope): string {
  const nested = scopes.map((scope) => {
    const inner = testsOf(scope);
    return inner && `\n${scope.heading} {${inner}}\n`;
  });

  return [...tests.map(({ text }) => `\n${text}\n`), ...nested].join("");
}

async function outline(text: string): Promise<Scope | undefined> {
  const tree = await readTree(GRAMMAR, text);
  const items = tree?.branches[0]?.children ?? [];

  return tree && { ...itemsOf(tree, items, 0), heading: "", end: text.length };
}

function itemsOf(tree: Tree, items: Branch[], depth: number): Pick<Scope, "tests" | "scopes"> {
  const found: Pick<Scope, "tests" | "scopes"> = { tests: [], scopes: [] };
  let attributes: Branch[] = [];

  for (const item of items.flatMap((each) => (each.type === "ERROR" ? each.children : each))) {
    if (item.type === "attribute_item") {
      attributes.push(item);
      continue;
    }

    const end = tree.leaves[item.last]?.end ?? 0;
    const body = item.children.find(({ type }) => type === "declaration_list");

    if (attributes.some((attribute) => isOnlyForTests(joined(tree, attribute)))) {
      const start = startWithComments(tree, (attributes[0] ?? item).first);
      found.tests.push({ start, end, text: tree.text.slice(start, end) });
    } else if (body && depth < DEEPEST && /^(?:mod|impl)_item$/.test(item.type)) {
      const heading = written(tree, { first: item.first, last: body.first - 1 });
      found.scopes.push({ heading, end: end - 1, ...itemsOf(tree, body.children, depth + 1) });
    }
    attributes = [];
  }
  return found;
}

function isOnlyForTests(attribute: string): boolean {
  return isTestAttribute(attribute) || /^#\[cfg\((?:all\()?test[,)]/.test(attribute);
}

/** A doc comment left behind without its item would not compile. */
function startWithComments({ text, leaves }: Tree, first: number): number {
  const [from, start] = [leaves[first - 1]?.end ?? 0, leaves[first]?.start ?? 0];
  const comment = text.slice(from, start).search(/^[ \t]*\/\/\//m);

  return comment < 0 ? start : from + comment;
}
