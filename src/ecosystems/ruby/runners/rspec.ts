import type { Blocks, Parser } from "../../shared/output/parser.js";
import { MAX_FAILED, type Tally } from "../../shared/output/tally.js";

const ENTRY = /^ {2}\d+\) (.+)$/;
const UNLOADABLE = /^(?:An error occurred while loading|While loading) (\S+?)(?:\.$| a )/;
const COUNTS = /^(\d+) examples?, (\d+) failures?(?:, (\d+) pending)?/;
const RERUN = /^rspec '?\.\/(\S+?)(?::(\d+)|\[[\d:]+\]')? # (.+)$/;

/** Mocha lists its failures in the same way, so nothing counts before RSpec's own heading. */
export function rspecParser(tally: Tally, blocks: Blocks): Parser {
  const explanations = new Map<string, string[]>();
  let isListing = false;

  function readEntry(name: string): void {
    blocks.open((lines) => {
      if (explanations.size < MAX_FAILED) explanations.set(name, lines);
    });
  }

  function readCounts(match: RegExpExecArray): void {
    const [examples = 0, failures = 0, pending = 0] = match.slice(1).map((it) => Number(it ?? 0));
    tally.ran("rspec");
    tally.count("passed", examples - failures - pending);
    tally.count("failed", failures);
    tally.count("skipped", pending);
  }

  function readRerun([, path, line, name = ""]: RegExpExecArray): void {
    const lines = explanations.get(name) ?? [];
    const id = name.replace(/:0x[\da-f]+/g, "");
    const problem = { lines, message: messageIn(lines), path, line: Number(line) || undefined };
    tally.failed(id, { ...problem, otherwise: "assertion" });
  }

  return {
    read(line) {
      if (line === "Failures:") isListing = true;
      if (isListing && line.startsWith("Finished in ")) {
        blocks.close();
        isListing = false;
      }

      const entry = isListing ? ENTRY.exec(line)?.[1] : undefined;
      if (entry) readEntry(entry);

      const file = UNLOADABLE.exec(line)?.[1];
      if (file) {
        blocks.open((lines) => tally.unloadable(file, { lines, message: messageIn(lines) }));
        isListing = true;
      }

      const [counts, rerun] = [COUNTS.exec(line), RERUN.exec(line)];
      if (counts) readCounts(counts);
      if (rerun) readRerun(rerun);
      return Boolean(entry || file || counts || rerun);
    },
  };
}

/** RSpec first quotes the failing line, and puts an exception's class on a line of its own. */
function messageIn(lines: readonly string[]): string {
  const trimmed = lines.map((line) => line.trim());
  const told = trimmed.filter((line) => !/^(?:Failure\/Error:|# )/.test(line));
  const thrown = told.findIndex((line) => /^[\w:]*(?:Error|Exception):$/.test(line));
  const start = Math.max(0, thrown);

  return told.slice(start, start + 2).join(" ") || (trimmed[0] ?? "");
}
