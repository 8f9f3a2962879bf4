import { createOutputReader } from "../../src/ecosystems/read-output.js";

export function emptyLedger() {
  return {
    source: "none",
    runners: [],
    entries: [],
    unnamed: { passed: 0, failed: 0, skipped: 0 },
    unloadable: [],
    reports: [],
    problems: [],
  };
}

export function readTestOutput(text, root = undefined) {
  const reader = createOutputReader(root);
  for (const line of text.split("\n")) reader.push(line);
  return reader.finish();
}
