// Snapshots and fixtures: files that say what the tests expect.

import { grammarOf } from "../../ecosystems/formats.js";
import { readTree } from "../../syntax/tree.js";
import { type ChangedFile, quote, type Sign, without } from "./finding.js";
import { anyWord } from "./knowledge.js";
import { termOf } from "./terms.js";

const SNAPSHOT = anyWord(
  "snapshots",
  /\.(?:snap|snapshot|golden|approved\.\w+)$/,
  /(?:^|\/)snapshots\//,
);
const FIXTURE = anyWord(
  "fixtures",
  /(?:^|\/)(?:tests?|specs?|__tests__)\/(?:[^/]+\/){0,5}(?:fixtures?|data|golden|expected)\//,
  /\.(?:expected|stderr|stdout)$|^fixtures\//,
);
const HEADER = anyWord("snapshotHeaders");

export function isRecorded(path: string): boolean {
  return (
    (SNAPSHOT.test(path) && !/^(?:src|lib)\/snapshots\/.*\.(?!snap)\w+$/.test(path)) ||
    FIXTURE.test(path)
  );
}

export async function findRewrites(files: ChangedFile[]): Promise<Sign[]> {
  const arrived = new Set(
    files.flatMap(({ before, after }) => (before === undefined ? squeeze(after) : [])),
  );
  const findings: Sign[] = [];

  for (const { path, before, after } of files.filter(({ path }) => isRecorded(path))) {
    if (before === undefined || squeeze(before) === squeeze(after)) continue;

    const noun = SNAPSHOT.test(path) ? "snapshot" : "fixture";
    const kind = `rewritten_${noun}` as const;
    if (after === undefined) {
      if (!arrived.has(squeeze(before)))
        findings.push({ kind, path, message: `The ${noun} was deleted.` });
      continue;
    }

    const [old, current] = [await partsOf(path, before), await partsOf(path, after)];
    const lost = without(old, current, ({ text }) => text);
    if (!lost[0]) continue;

    const message = `The ${noun} no longer has ${quote(lost[0].text)}.`;
    const about = lost.map(({ text }) => text).join("\n");
    findings.push({ kind, path, line: lost[0].line, about, message });
  }
  return findings;
}

function squeeze(text = ""): string {
  return text.replace(/\s+/g, "");
}

/** Of a fixture that is code, only the values count. */
async function partsOf(path: string, text: string): Promise<{ text: string; line: number }[]> {
  const grammar = SNAPSHOT.test(path) ? undefined : grammarOf(path);
  const tree = grammar && (await readTree(grammar, text));

  if (tree) {
    return tree.leaves
      .map((leaf) => ({ ...termOf(leaf), line: leaf.line }))
      .filter(
        (token) =>
          token.kind === "number" ||
          /^(?:true|false|null|none)$/i.test(token.text) ||
          (token.kind === "string" && !/^"(?:\.\.?\/|use strict)/.test(token.text)),
      );
  }

  return text
    .split("\n")
    .map((line, index) => ({ text: line.trim().replace(/,$/, ""), line: index + 1 }))
    .filter((line) => /[^\s[\]{}]/.test(line.text) && !HEADER.test(line.text));
}
