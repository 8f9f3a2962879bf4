import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
  visit,
  type YAMLError,
} from "yaml";

export interface Problem {
  /** Such as `budget.usd`. Empty when the problem belongs to no key. */
  key: string;
  line: number;
  message: string;
}

export interface JoinedLine {
  key: string;
  line: number;
  text: string;
  above: string;
}

export interface YamlFile {
  /** Every scalar is text or null, so that `20.10` stays `20.10`. Undefined if there is none. */
  value: unknown;
  problems: Problem[];
  /** The lines that YAML joins to an unquoted value above them. */
  joined: JoinedLine[];
  /** The line of a key or list item, or else of the nearest one that holds it. */
  lineOf(path: readonly PropertyKey[]): number;
}

const MAX_CHARACTERS = 65_536;

const QUOTE_IT = "Put the value in quotes.";
const LEADING_BANG = `A leading "!" has a meaning in YAML. ${QUOTE_IT}`;
const ADVICE: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "YAML does not allow tabs for indentation. Use spaces.",
  DUPLICATE_KEY: "This key appears twice. Keep one.",
  TAG_RESOLVE_FAILED: LEADING_BANG,
  BLOCK_AS_IMPLICIT_KEY: `Check the indentation. If the value contains ": ", put it in quotes.`,
};

export function readYaml(text: string): YamlFile {
  if (text.length > MAX_CHARACTERS) {
    return unreadable([{ key: "", line: 1, message: "The file is over 64 KB. Shorten it." }]);
  }

  if (text.trimStart().startsWith("```")) {
    const message = "This is a Markdown code block. Remove the lines of backticks around it.";
    return unreadable([{ key: "", line: 1, message }]);
  }

  const lines = new LineCounter();
  const lineAt = (offset: number): number => lines.linePos(offset).line;
  const source = normalise(text);
  const [document, second] = parseAllDocuments(source, {
    schema: "failsafe",
    customTags: ["null"],
    merge: true,
    lineCounter: lines,
    prettyErrors: false,
    logLevel: "error",
  }).filter(hasContent);
  if (!document) return unreadable([]);

  const faults = syntaxFaults(document);
  if (second) {
    faults.push({ offset: second.range[0], message: 'Expected one document. Remove this "---".' });
  }
  const problems = faults.map(({ offset, message }) => ({
    key: pathAt(document.contents, offset).join("."),
    line: lineAt(offset),
    message,
  }));

  try {
    const value: unknown = document.toJS({ maxAliasCount: 100 });
    const joined = joinedLines(document, source, lineAt);
    return {
      value,
      problems,
      joined,
      lineOf: (path) => lineAt(offsetOf(document.contents, path) ?? 0),
    };
  } catch {
    const message = "The aliases (*name) are wrong or expand too far. Write the values out.";
    return unreadable(problems.length > 0 ? problems : [{ key: "", line: 1, message }]);
  }
}

function unreadable(problems: Problem[]): YamlFile {
  return { value: undefined, problems, joined: [], lineOf: () => 1 };
}

/** Text pasted from a web page has no-break spaces, which YAML takes for letters. */
function normalise(text: string): string {
  return text
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .replaceAll("\u00A0", " ");
}

function hasContent({ contents, errors }: Document.Parsed): boolean {
  return errors.length > 0 || !(contents === null || (isScalar(contents) && !contents.value));
}

function syntaxFaults(document: Document.Parsed): { offset: number; message: string }[] {
  const faults = [...document.errors, ...document.warnings].map((error) => ({
    offset: error.pos[0],
    message: ADVICE[error.code] ?? `This is not valid YAML: ${error.message}.`,
  }));

  const anchors = new Set<string | undefined>();
  visit(document, {
    Value(_, node) {
      anchors.add(node.anchor);

      // YAML would silently drop the "!" of `! grep …`, and so reverse the check.
      if (node.tag === "!") faults.push({ offset: startOf(node) ?? 0, message: LEADING_BANG });
    },
    Alias(_, alias) {
      if (anchors.has(alias.source)) return;
      const message = `A leading "*" has a meaning in YAML. ${QUOTE_IT}`;
      faults.push({ offset: startOf(alias) ?? 0, message });
    },
  });
  return faults;
}

function joinedLines(
  document: Document.Parsed,
  source: string,
  lineAt: (offset: number) => number,
): JoinedLine[] {
  const joined: JoinedLine[] = [];

  visit(document, {
    Scalar(_, { type, range }) {
      if (type !== "PLAIN" || !range) return;

      const [start, end] = range;
      const key = pathAt(document.contents, start).join(".");
      const rows = source
        .slice(start, end)
        .split("\n")
        .map((row) => row.trim());

      for (const [at, text] of rows.entries()) {
        if (at > 0 && text)
          joined.push({ key, line: lineAt(start) + at, text, above: rows[at - 1] ?? "" });
      }
    },
  });
  return joined;
}

/** The keys under which an offset lies. */
function pathAt(node: unknown, offset: number): string[] {
  if (!isMap(node)) return [];

  const pair = node.items.findLast(({ key }) => (startOf(key) ?? offset + 1) <= offset);
  return pair && isScalar(pair.key) ? [String(pair.key.value), ...pathAt(pair.value, offset)] : [];
}

function offsetOf(node: unknown, [step, ...rest]: readonly PropertyKey[]): number | undefined {
  if (isSeq(node) && typeof step === "number") return startOf(node.items[step]);
  if (!isMap(node)) return undefined;

  const pair = node.items.find(({ key }) => isScalar(key) && key.value === step);
  return pair && (offsetOf(pair.value, rest) ?? startOf(pair.key));
}

function startOf(node: unknown): number | undefined {
  return isNode(node) ? node.range?.[0] : undefined;
}
