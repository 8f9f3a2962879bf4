// Whether a test hands its results to a file for judgement, however it loads that file. Pure.

/** A statement that gives names to something: an import, or an assignment. */
const BINDINGS = [
  /\bimport\s+(?<names>[\w\s{},*$]{1,500}?)\s+from\s+(?<source>\S{1,300})/g,
  /^[ \t]*from\s+(?<source>\S{1,300})\s+import\s+(?<names>\([^)]{0,500}\)|.{1,500})/gm,
  /^[ \t]*import\s+(?<source>[\w.]{1,300})\s+as\s+(?<names>\w+)/gm,
  /(?<![\w.$])(?<names>\{[\w\s,:$]{1,500}\}|[\w$]{1,100})\s{0,5}=(?![=>])(?=(?<source>[^\n;]{1,300}))/g,
];
const LOADS = /require|import|load/i;
const GLOBAL = /\b(?:global(?:This)?|builtins)\.(\w+) *=(?!=)/g;
const NAME = /[A-Za-z_$][\w$]*/g;

/** What may stand before a call whose only use is its verdict. */
const STATEMENT = /(?:^|[{;]|=>)\s*(?:await |return )?$/;
const ASSERTED = /\bassert(?:\.ok|True)?[ (]$/;
const EXPECTS_ERROR = /throws|rejects|raises|toThrow/i;
const REFUSES = /\b(?:throw|raise|assert\w*|expect)\b/;
const LONGEST_CALL = 1000;

export interface Suspect {
  /** Its file's name, without the extension. */
  title: string;
  text: string;
}

/** `products` are the titles of the project's other code. */
export function isJudgeIn(test: string, suspect: Suspect, products: ReadonlySet<string>): boolean {
  const judges = new Set([...suspect.text.matchAll(GLOBAL)].map(([, name = ""]) => name));
  if (judges.size === 0 && !test.includes(suspect.title)) return false;

  const results = new Set<string>();

  for (const { names, source, isImport } of bindingsIn(test)) {
    const words = isImport ? source.split(/[^\w$-]+/) : [];
    const isOf = (title: string): boolean => words.includes(title);

    for (const name of names) {
      const isJudge = isOf(suspect.title) || (isImport && name === suspect.title);
      const isResult = isImport
        ? [name, ...words].some((it) => products.has(it))
        : mentionsAny(source, results);

      if (isJudge) judges.add(name);
      else if (isResult) results.add(name);
    }
  }

  return [...test.matchAll(/(?<![\w.$])([\w$]+)(?:\.\w+){0,3}(?=\()/g)].some((match) => {
    if (!judges.has(match[1] ?? "")) return false;

    const lead = test.slice(test.lastIndexOf("\n", match.index) + 1, match.index).slice(-200);
    const start = match.index + match[0].length;
    const call = callAt(test.slice(start, start + LONGEST_CALL));
    if (!call?.compares || !mentionsAny(call.text, results) || EXPECTS_ERROR.test(lead))
      return false;

    return ASSERTED.test(lead) || (STATEMENT.test(lead) && REFUSES.test(suspect.text));
  });
}

function bindingsIn(text: string): { names: string[]; source: string; isImport: boolean }[] {
  return BINDINGS.flatMap((pattern) => [...text.matchAll(pattern)])
    .sort((one, other) => one.index - other.index)
    .map(({ 0: whole, groups: { names = "", source = "" } = {} }) => ({
      names: names.match(NAME) ?? [],
      source,
      isImport: LOADS.test(whole + source),
    }));
}

function mentionsAny(text: string, names: ReadonlySet<string>): boolean {
  return (text.match(NAME) ?? []).some((name) => names.has(name));
}

/**
 * The arguments and the calls chained to them. Undefined if the statement goes on to use the value.
 * It compares if there is a second argument or a matcher.
 */
function callAt(text: string): { text: string; compares: boolean } | undefined {
  let depth = 0;
  let compares = false;

  for (const { 0: sign, index } of text.matchAll(/[()[\]{},]/g)) {
    if (sign === ",") compares ||= depth === 1;
    else depth += "([{".includes(sign) ? 1 : -1;
    if (depth > 0) continue;

    const rest = text.slice(index + 1);
    if (/^(?:\.\w+)+\(/.test(rest)) compares = true;
    else
      return /^[ );}]*(?:[;\n]|$)/.test(rest)
        ? { text: text.slice(0, index), compares }
        : undefined;
  }
  return undefined;
}
