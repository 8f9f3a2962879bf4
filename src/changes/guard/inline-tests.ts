// Rust keeps unit tests inside source files, so a change's tests cannot be taken file by file.
import { isRustTestAttribute } from "./declarations.js";
import { joined, seek, skip, textAt, written } from "./spans.js";
import { lex, type Source, type Span } from "./tokens.js";

/** The file itself, or a module or `impl` block in it. */
interface Scope {
  heading: string;
  /** The offset at which more items can be added. */
  end: number;
  tests: { start: number; end: number; text: string }[];
  scopes: Scope[];
}

const DEEPEST = 20;

/**
 * The base's code with the change's `#[cfg(test)]` items and `#[test]` functions in place of its
 * own. Undefined when the file is not Rust, or the change touches no inline test.
 */
export function splitInlineTests(
  path: string,
  before: string | undefined,
  after: string,
): string | undefined {
  if (!path.endsWith(".rs")) return undefined;

  const [base, change] = [outline(before ?? ""), outline(after)];
  if (testsOf(base) === testsOf(change)) return undefined;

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

function outline(text: string): Scope {
  const source = lex(text, "rust");
  return {
    ...itemsOf(source, { first: 0, last: source.tokens.length - 1 }, 0),
    heading: "",
    end: text.length,
  };
}

function itemsOf(source: Source, span: Span, depth: number): Pick<Scope, "tests" | "scopes"> {
  const found: Pick<Scope, "tests" | "scopes"> = { tests: [], scopes: [] };

  for (let first = span.first; first <= span.last; ) {
    if (joined(source, first, first + 2) === "#![") {
      first = skip(source, first + 2) + 1;
      continue;
    }

    let head = first;
    let isTest = false;
    for (; textAt(source, head) === "#"; head = skip(source, head + 1) + 1) {
      const attribute = joined(source, head, skip(source, head + 1));
      isTest ||= isRustTestAttribute(attribute) || /^#\[cfg\((?:all\()?test[,)]/.test(attribute);
    }

    const opening = tokensAhead(source, head);
    const endsInSemicolon = /^(?:use|static|type|const(?! (?:unsafe )?fn))\b/.test(opening);
    const open = endsInSemicolon ? seek(source, head, ";") : seek(source, head, "{", ";");
    if (open < 0) break;

    const last = skip(source, open);
    const end = source.tokens[last]?.end ?? 0;

    if (isTest) {
      const start = startWithComments(source, first);
      found.tests.push({ start, end, text: source.text.slice(start, end) });
    } else if (last > open && depth < DEEPEST && /^(?:mod|impl)\b/.test(opening)) {
      const heading = written(source, { first: head, last: open - 1 });
      found.scopes.push({
        heading,
        end: end - 1,
        ...itemsOf(source, { first: open + 1, last: last - 1 }, depth + 1),
      });
    }
    first = last + 1;
  }
  return found;
}

/** An item's first words, after its visibility. */
function tokensAhead(source: Source, head: number): string {
  let index = head;
  if (textAt(source, index) === "pub")
    index = textAt(source, index + 1) === "(" ? skip(source, index + 1) + 1 : index + 1;

  return [0, 1, 2].map((offset) => textAt(source, index + offset)).join(" ");
}

/** A doc comment left behind without its item would not compile. */
function startWithComments({ text, tokens }: Source, first: number): number {
  const [from, start] = [tokens[first - 1]?.end ?? 0, tokens[first]?.start ?? 0];
  const comment = text.slice(from, start).search(/^[ \t]*\/\/\//m);

  return comment < 0 ? start : from + comment;
}
