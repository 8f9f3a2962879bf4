// A lexer that is good enough to compare two versions of a file whatever their formatting.
// Unlike a parser, it needs no grammar to load and accepts code that does not compile.

export type Language = "js" | "python" | "go" | "rust" | "java";

export interface Token {
  kind: "word" | "number" | "string" | "sign";
  /** A string is given in double quotes, however it was written. */
  text: string;
  line: number;
  start: number;
  end: number;
  /** The column, for the first token on a line. */
  indent?: number;
  /** For a bracket, the index of its other half. */
  partner?: number;
  /** The index of the innermost bracket around it. */
  parent?: number;
}

export interface Source {
  language: Language;
  text: string;
  tokens: Token[];
  comments: { text: string; line: number }[];
}

/** Token indexes, both included. */
export interface Span {
  first: number;
  last: number;
}

const EXTENSIONS: readonly [Language, RegExp][] = [
  ["js", /\.[cm]?[jt]sx?$/],
  ["python", /\.pyi?$/],
  ["go", /\.go$/],
  ["rust", /\.rs$/],
  ["java", /\.java$/],
];

// Each of these also matches when it is never closed, so that no text is scanned twice.
const SLASH_COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
const QUOTED = /"(?:\\[\s\S]|[^"\\\n])*"?|'(?:\\[\s\S]|[^'\\\n])*'?/;
const TRIPLE = /"""(?:\\[\s\S]|[\s\S])*?(?:"""|$)|'''(?:\\[\s\S]|[\s\S])*?(?:'''|$)/;
const STRINGS: Record<Language, string> = {
  js: `${QUOTED.source}|${/`(?:\\[\s\S]|[^`\\])*`?/.source}`,
  python: `[rRbBuUfF]{0,2}(?:${TRIPLE.source}|${QUOTED.source})`,
  go: `${QUOTED.source}|\`[^\`]*\`?`,
  rust: /b?r(?:##"[\s\S]*?(?:"##|$)|#"[\s\S]*?(?:"#|$)|"[^"]*"?)|"(?:\\[\s\S]|[^"\\])*"?|'(?:\\.[^']{0,8}|[^'\\])'/
    .source,
  java: `${TRIPLE.source}|${QUOTED.source}`,
};
const REGEX_LITERAL = /^\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+\/[a-z]*/;
const BEFORE_REGEX = /^(?:[(,=:[!&|?{;]|=>|&&|\|\||return)$/;

export function languageOf(path: string): Language | undefined {
  return EXTENSIONS.find(([, pattern]) => pattern.test(path))?.[0];
}

export function lex(text: string, language: Language): Source {
  const comment = language === "python" ? "#.*" : SLASH_COMMENT.source;
  const pattern = new RegExp(
    `(${comment})|(${STRINGS[language]})|(\\d\\w*(?:\\.\\d\\w*)?)|([\\w$\\u0080-\\uffff]+)|[=!]==?|[<>:]=|=>|::|&&|\\|\\||\\S`,
    "g",
  );
  const source: Source = { language, text, tokens: [], comments: [] };
  let line = 1;
  let lineStart = 0;
  let counted = 0;

  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const start = match.index;
    for (; counted < start; counted++) {
      if (text[counted] === "\n") [line, lineStart] = [line + 1, counted + 1];
    }

    if (match[1]) {
      source.comments.push({ text: match[0], line });
      continue;
    }

    const previous = source.tokens.at(-1);
    const mayBeRegex =
      language === "js" && match[0] === "/" && BEFORE_REGEX.test(previous?.text ?? "");
    const regex = mayBeRegex ? REGEX_LITERAL.exec(text.slice(start, start + 300))?.[0] : undefined;
    if (regex) pattern.lastIndex = start + regex.length;

    source.tokens.push({
      kind: regex || match[2] ? "string" : match[3] ? "number" : match[4] ? "word" : "sign",
      text: regex ?? (match[2] ? inDoubleQuotes(match[0]) : match[0]),
      line,
      start,
      end: pattern.lastIndex,
      indent: !previous || previous.end < lineStart ? start - lineStart : undefined,
    });
  }

  pairBrackets(source.tokens);
  return source;
}

function inDoubleQuotes(text: string): string {
  const content = text.replace(/^\w*#*(?:"""|'''|["'`])|(?:"""|'''|["'`])#{0,2}$/g, "");
  return `"${content.replace(/\\(["'])/g, "$1").replace(/\r?\n[ \t]*/g, "\n")}"`;
}

function pairBrackets(tokens: Token[]): void {
  const open: number[] = [];

  for (const [index, token] of tokens.entries()) {
    if (token.kind === "sign" && ")]}".includes(token.text)) {
      token.partner = open.pop();
      const opener = tokens[token.partner ?? -1];
      if (opener) opener.partner = index;
    }

    token.parent = open.at(-1);
    if (token.kind === "sign" && "([{".includes(token.text)) open.push(index);
  }
}
