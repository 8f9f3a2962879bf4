// As much of the shell's grammar as proof needs. Whatever is not understood is refused.

const TOKEN = /\s+|&&|2>&1|'[^']*'|"(?:[^"\\$`]|\\.|\$(?=["|)]))*"|\\.|[^\s'"\\;&|<>()`$#]+|./gsy;
const SPECIAL = /^['"\\;&|<>()`$]$/;

export interface Step {
  text: string;
  /** Without their quotes. */
  words: string[];
  /** False when it has a pipe, a redirection, a variable or a substitution. */
  plain: boolean;
}

/** The steps of an `&&` chain. Undefined when `&&` is not the line's only structure. */
export function stepsOf(line: string): Step[] | undefined {
  const groups: string[][] = [[]];
  let previous = " ";

  for (const [token] of line.trim().matchAll(TOKEN)) {
    const comment = token === "#" && previous.trim() === "";
    if (comment || /^[;()`'"]$/.test(token) || /^\s*\n/.test(token)) return undefined;
    if (token === "|" && previous === "|") return undefined;

    if (token === "&&") groups.push([]);
    else groups.at(-1)?.push(token);
    previous = token;
  }

  return groups.map((tokens) => ({
    text: tokens.join("").trim(),
    words: wordsOf(tokens),
    plain: !tokens.some((token) => SPECIAL.test(token)),
  }));
}

function wordsOf(tokens: readonly string[]): string[] {
  const words = [""];

  for (const token of tokens) {
    if (token.trim() === "" || token === "2>&1") words.push("");
    else words[words.length - 1] += unquoted(token);
  }
  return words.filter(Boolean);
}

function unquoted(token: string): string {
  if (token.startsWith("\\")) return token.slice(1);
  return /^['"]/.test(token) ? token.slice(1, -1) : token;
}
