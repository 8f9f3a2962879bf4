import { isTestPath } from "../test-path.js";
import { type Finding, quote, without } from "./finding.js";
import { joined, skip, textAt, written } from "./spans.js";
import type { Source } from "./tokens.js";

export interface Suppression {
  path: string;
  line: number;
  text: string;
  /** The tool that is told to look away. */
  family: string;
}

const DIRECTIVE =
  /(?:^\/[/*]+|#) ?(eslint-disable|eslint [\w@/-]+: ?["']?(?:off|0)|oxlint-disable|biome-ignore|tslint:disable|@ts-(?:ignore|nocheck|expect-error)|(?:istanbul|c8|v8|node:coverage) (?:ignore|disable)|(?:ruff: |flake8: )?noqa|(?:type|pyright|ty): ?ignore|mypy: (?:ignore-errors|disable)|pylint: ?(?:disable|skip-file)|pragma: no ?(?:cover|branch)|#?nosec|nolint|lint:(?:file-)?ignore|NOSONAR|NOPMD|CHECKSTYLE:OFF)/i;

export function suppressionsIn(path: string, source: Source): Suppression[] {
  const inComments = source.comments.flatMap(({ text, line }) => {
    const family = DIRECTIVE.exec(text)?.[1]?.toLowerCase();
    // In a test, expecting a type error is an assertion about the types.
    const asserts = family === "@ts-expect-error" && isTestPath(path);
    return family && !asserts ? [{ path, line, text, family }] : [];
  });

  const inCode = source.tokens.flatMap(({ text, line }, first) => {
    if (text !== "#" && text !== "@") return [];

    const family = /^(?:#!?\[(allow|expect)\(|@(SuppressWarnings)\()/.exec(
      joined(source, first, first + 4),
    );
    const last = skip(source, first + (text === "#" && textAt(source, first + 1) === "[" ? 1 : 2));
    return family
      ? [{ path, line, text: written(source, { first, last }), family: family[1] ?? text }]
      : [];
  });

  return [...inComments, ...inCode];
}

/** One that moved, or that replaces another for the same tool in its file, is not new. */
export function findNewSuppressions(before: Suppression[], after: Suppression[]): Finding[] {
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
    message: `The new ${quote(text)} silences a check.`,
  }));
}
