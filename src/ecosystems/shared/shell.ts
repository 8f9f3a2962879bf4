// Enough of the shell's grammar to see which programs a script calls. Nothing here runs one.
import { quote } from "./package.js";

const TOKEN =
  /[ \t]+|&&|\|\||\d?>&\d|\d?>>?|\$\{[^}]*\}|\$\(|'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\;&|<>()`$]+|./gsy;
const ENDS_A_CALL = /^(?:&&|\|\||[;&|()`\n]|\$\()$/;
const ENDS_A_STATEMENT = /^(?:&&|[;\n])$/;
const REDIRECTION = /^(?:\d?>>?|<)$/;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;
const KEYWORD = /^(?:if|then|elif|else|fi|while|until|do|done|esac|[!{}])$/;

/** After these, a line means something only together with those around it. */
const BLOCK = /(?:^|[;&|])\s*(?:if|for|while|until|case|function)\s|<<|\(\)\s*\{|^\s*\w+=\S*\s*$/m;

/** They only start the program that follows. */
const STARTER = /^(?:env|cross-env|time|exec|nice|xargs|timeout)$/;

const LONGEST_SCRIPT = 20_000;

export interface Call {
  /** The program and its arguments, without quotes. */
  words: string[];
  /** The `NAME=value` words before them. */
  variables: string[];
  /** It stands between `if` and `then`, or the like, so its failure only picks a branch. */
  isCondition?: boolean;
}

export interface Statement {
  text: string;
  calls: Call[];
  /** One call, whose words are all that there is to it. */
  plain: boolean;
}

/** The parts of a script that run one after another. A script with a block is one part. */
export function statementsOf(script: string): Statement[] {
  const text = script
    .slice(0, LONGEST_SCRIPT)
    .replace(/\r\n?/g, "\n")
    .replace(/\\\n\s*/g, " ")
    .replace(/^[ \t]*#.*$|[ \t]#[^"'\n]*$/gm, "");
  const tokens = [...text.matchAll(TOKEN)].map(([token]) => token);
  const groups = BLOCK.test(text) ? [tokens] : splitAtTopLevel(tokens);

  return groups.map(statementOf).filter((it) => it.text !== "");
}

export function callsOf(script: string): Call[] {
  return statementsOf(script).flatMap(({ calls }) => calls);
}

function splitAtTopLevel(tokens: readonly string[]): string[][] {
  const groups: string[][] = [[]];
  let depth = 0;

  for (const token of tokens) {
    if (/^(?:\$?\(|\{)$/.test(token)) depth++;
    if (/^[)}]$/.test(token)) depth--;

    if (depth <= 0 && ENDS_A_STATEMENT.test(token)) groups.push([]);
    else groups.at(-1)?.push(token);
  }
  return groups;
}

function statementOf(tokens: readonly string[]): Statement {
  const text = tokens.join("").trim();
  const runs: string[][] = [[]];

  for (const token of tokens) {
    if (ENDS_A_CALL.test(token)) runs.push([]);
    else runs.at(-1)?.push(token);
  }

  const substituted = tokens.flatMap((token) =>
    token.startsWith('"') ? [...token.matchAll(/\$\(([^()]*)\)/g)] : [],
  );
  const calls = [...callsIn(runs), ...substituted.flatMap(([, inner = ""]) => callsOf(inner))];
  const isSpecial = (token: string): boolean =>
    REDIRECTION.test(token) || token === "!" || (!token.startsWith("'") && token.includes("$"));

  return { text, calls, plain: runs.length === 1 && calls.length === 1 && !tokens.some(isSpecial) };
}

function callsIn(runs: readonly string[][]): Call[] {
  let isCondition = false;

  return runs.map(wordsOf).flatMap((words) => {
    if (/^(?:if|elif|while|until)$/.test(words[0] ?? "")) isCondition = true;
    if (/^(?:then|do)$/.test(words[0] ?? "")) isCondition = false;

    const call = callOf(words);
    return call ? { ...call, ...(isCondition && { isCondition }) } : [];
  });
}

function wordsOf(tokens: readonly string[]): string[] {
  const end = tokens.findIndex((token) => REDIRECTION.test(token));
  const words = [""];

  for (const token of end === -1 ? tokens : tokens.slice(0, end)) {
    if (/^(?:\s+|\d?>&\d)$/.test(token)) words.push("");
    else words[words.length - 1] += token.replace(/^(['"])(.*)\1$|^\\(.)$/s, "$2$3");
  }
  return words.filter(Boolean);
}

function callOf(all: readonly string[]): Call | undefined {
  const variables: string[] = [];
  let started = false;

  for (const [at, word] of all.entries()) {
    if (word === "for" || word === "case") return undefined;

    if (ASSIGNMENT.test(word)) variables.push(word);
    else if (STARTER.test(word)) started = true;
    else if (!KEYWORD.test(word) && !(started && /^[-\d]/.test(word))) {
      return { words: all.slice(at), variables };
    }
  }
  return undefined;
}

/** A word of a call, as a script would have it. A simple pattern is left for the shell to expand. */
export function asArgument(word: string): string {
  return /^[\w./*-]+$/.test(word) && !word.includes("**") ? word : quote(word);
}
