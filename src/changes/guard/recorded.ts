// Snapshots and fixtures: files that say what the tests expect.
import { type ChangedFile, type Finding, quote, without } from "./finding.js";
import { languageOf, lex } from "./tokens.js";

const SNAPSHOT =
  /\.(?:snap|snapshot|ambr|golden|approved\.\w+)$|(?:^|\/)(?:__snapshots__|(?:tap-)?snapshots)\//;
const FIXTURE =
  /(?:^|\/)(?:__fixtures__|testdata|src\/test\/resources)\/|(?:^|\/)(?:tests?|specs?|__tests__)\/(?:[^/]+\/){0,5}(?:fixtures?|data|golden|expected)\/|\.(?:expected|stderr|stdout)$|^fixtures\//;

export function isRecorded(path: string): boolean {
  return (
    (SNAPSHOT.test(path) && !/^(?:src|lib)\/snapshots\/.*\.(?!snap)\w+$/.test(path)) ||
    FIXTURE.test(path)
  );
}

export function findRewrites(files: ChangedFile[]): Finding[] {
  const recorded = files.filter(({ path }) => isRecorded(path));
  const arrived = new Set(
    files.flatMap(({ before, after }) => (before === undefined ? squeeze(after) : [])),
  );

  return recorded.flatMap(({ path, before, after }): Finding[] => {
    if (before === undefined || squeeze(before) === squeeze(after)) return [];

    const noun = SNAPSHOT.test(path) ? "snapshot" : "fixture";
    const kind = `rewritten_${noun}` as const;
    if (after === undefined) {
      return arrived.has(squeeze(before))
        ? []
        : [{ kind, path, message: `The ${noun} was deleted.` }];
    }

    const [lost] = without(partsOf(path, before), partsOf(path, after), ({ text }) => text);
    return lost
      ? [{ kind, path, line: lost.line, message: `The ${noun} no longer has ${quote(lost.text)}.` }]
      : [];
  });
}

function squeeze(text = ""): string {
  return text.replace(/\s+/g, "");
}

/** Of a fixture that is code, only the values count. */
function partsOf(path: string, text: string): { text: string; line: number }[] {
  const language = SNAPSHOT.test(path) ? undefined : languageOf(path);

  if (language) {
    return lex(text, language).tokens.filter(
      (token) =>
        token.kind === "number" ||
        /^(?:true|false|null|none)$/i.test(token.text) ||
        (token.kind === "string" && !/^"(?:\.\.?\/|use strict)/.test(token.text)),
    );
  }

  return text
    .split("\n")
    .map((line, index) => ({ text: line.trim().replace(/,$/, ""), line: index + 1 }))
    .filter(
      (line) => /[^\s[\]{}]/.test(line.text) && !/^\/\/ (?:Jest|Vitest) Snapshot/.test(line.text),
    );
}
