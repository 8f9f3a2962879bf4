import { isTestPath } from "../../ecosystems/test-path.js";
import { lineAt, written } from "../../syntax/tree.js";
import { type Code, captured, textAt } from "./code.js";
import { quote, type Sign, without } from "./finding.js";
import { anyWord, VOCABULARIES } from "./knowledge.js";

export interface Suppression {
  path: string;
  line: number;
  text: string;
  /** The tool that is told to look away. */
  family: string;
}

const DIRECTIVE = new RegExp(
  `(?:^/[/*]+|#) ?(${anyWord("directives", /#?nosec|NOSONAR/).source})`,
  "i",
);
const ASSERTING = new Set(VOCABULARIES.flatMap(({ assertingDirectives }) => assertingDirectives));

export function suppressionsIn(code: Code): Suppression[] {
  const { path } = code;
  const inComments = code.comments.flatMap(({ text, line }) => {
    const family = DIRECTIVE.exec(text)?.[1]?.toLowerCase();
    const asserts = family && ASSERTING.has(family) && isTestPath(path);
    return family && !asserts ? [{ path, line, text, family }] : [];
  });

  const inCode = captured(code, "suppression").map((found) => ({
    path,
    line: lineAt(code, found.first),
    text: written(code, found),
    family: textAt(code, found.match.name?.[0]?.first ?? found.first),
  }));

  return [...inComments, ...inCode];
}

/** One that moved, or that replaces another for the same tool in its file, is not new. */
export function findNewSuppressions(before: Suppression[], after: Suppression[]): Sign[] {
  const inPlace = ({ path, text }: Suppression): string => `${path} ${text}`;
  const anywhere = ({ text }: Suppression): string => text.replace(/\s+/g, "");
  const [added, removed] = [without(after, before, inPlace), without(before, after, inPlace)];

  const fresh = without(
    without(added, removed, anywhere),
    without(removed, added, anywhere),
    ({ path, family, text }) => `${path} ${family} ${/-line|^#\[/.test(text)}`,
  );

  return fresh.map(({ path, line, text }) => ({
    kind: "suppression",
    path,
    line,
    about: text,
    message: `The new ${quote(text)} silences a check.`,
  }));
}
