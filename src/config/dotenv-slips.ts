// Lines of a `.env` file that dotenv would skip or misread without a word. Only Forge's own names
// are judged, since other programs share the file. No message shows a value: it may be a secret.

import { SAVE_AS_UTF8, UNREADABLE } from "../text/decode.js";
import { closestWord } from "../text/spelling.js";
import { MCP_VARIABLES } from "./mcp.js";
import { MODEL_VARIABLES } from "./model.js";
import { OPERATOR_VARIABLES } from "./operator.js";

const NAMES = [...OPERATOR_VARIABLES, ...MODEL_VARIABLES, ...MCP_VARIABLES];
const FORGE_NAMES = NAMES.filter((name) => name.startsWith("FORGE_"));

const LINE = /^\s*(?:export\s+|(set\s+|\$env:))?(\w+)(\s*=|:\s|\s+(?=\S))\s*(.*?)\s*$/i;
const QUOTED = /^(["'`]).*?\1\s*(?:#.*)?$/;
const EXPANSION = /^"?\$[A-Z_]+(?:\/|"?$)|\$\{\w+[^{}]*\}|^"?\$\(/;

/** What is wrong with the first such line, as "line 3: …". Names in `overridden` do not count. */
export function slipIn(text: string, overridden: ReadonlySet<string>): string | undefined {
  for (const [index, line] of text.split("\n").entries()) {
    const message = slipOf(line, overridden);
    if (message) return `line ${index + 1}: ${message}`;
  }
  return undefined;
}

function slipOf(line: string, overridden: ReadonlySet<string>): string | undefined {
  if (line.includes("\0")) {
    return `this is UTF-16, as PowerShell's ">>" writes it. Type it again, and save as UTF-8.`;
  }

  const [, shellWord, name = "", sign = "", value = ""] = LINE.exec(line) ?? [];
  if (overridden.has(name)) return undefined;

  if (!NAMES.includes(name)) {
    const meant = name.startsWith("FORGE_") && closestWord(name, FORGE_NAMES);
    return meant ? `Forge has no setting ${name}. Did you mean ${meant}?` : undefined;
  }
  if (shellWord || !sign.trim()) return `write this as ${name}=value.`;

  // A key may span lines, and is checked whole when it is read.
  return name === "PRIVATE_KEY" ? undefined : valueSlip(name, value);
}

function valueSlip(name: string, value: string): string | undefined {
  if (withoutComment(value).includes(UNREADABLE)) return `${name} cannot be read. ${SAVE_AS_UTF8}`;
  if (/^[“„‘]/.test(value)) return `${name} is in curly quotes. Use straight ones, or none.`;

  if (/^["'`]/.test(value) && !QUOTED.test(value)) {
    return `${name} needs its closing quote, with nothing after it.`;
  }
  if (!value.startsWith("'") && EXPANSION.test(withoutComment(value))) {
    return `a "$" is not expanded here. Write ${name} out, or put it in single quotes.`;
  }
  if (!QUOTED.test(value) && /^[^#]*[^\s#]#/.test(value)) {
    return `a "#" would cut ${name} short. Put the value in single quotes.`;
  }
  return undefined;
}

function withoutComment(value: string): string {
  return value.replace(/(^|\s)#.*/, "");
}
