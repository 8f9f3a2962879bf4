import fc from "fast-check";
import { expect, test } from "vitest";
import { readJobLog } from "../../../../../src/app/flows/ci/diagnosis/job-log.js";
import { fingerprintSchema } from "../../../../../src/domain/ci-check.js";
import { actionsLog } from "../../../../support/github/ci/runner.js";
import { redact, SECRET, stepOf, tap } from "./fixtures.js";

const seeded = { seed: 20_251, numRuns: 100 };

const word = fc.stringMatching(/^[g-z]{3,8}$/);
const quiet = fc.array(word, { maxLength: 6 }).map((words) => `built ${words.join("_")}`);
const quietLines = fc.array(quiet, { maxLength: 60, size: "max" });

/** What the parser gives a meaning to, to be put together in ways that no runner would. */
const piece = fc.oneof(
  fc.constantFrom(
    ...["##[group]Run ", "##[endgroup]", "##[error]", "shell: ", "Post job cleanup.", "a/b@v1"],
    ...["Process completed with exit code 2.", "2030-01-01T00:00:00.0000000Z ", "error: "],
    ...[
      "TAP version 13",
      "not ok 1 - ",
      "--- FAIL: ",
      "FAILED a.py::",
      "src/a.ts(3,7): error TS1: ",
    ],
    ...["\x1b[31m", "\x1b]8;;", "\r", "\0", " ", "-----BEGIN RSA PRIVATE KEY-----", "😀"],
  ),
  fc.string({ unit: "binary", maxLength: 8 }),
  fc.integer({ min: 130, max: 1100 }).map((times) => "x ".repeat(times)),
);
const anyLine = fc.array(piece, { maxLength: 3 }).map((pieces) => pieces.join(""));
const anyLines = fc.array(anyLine, { maxLength: 30, size: "max" });

function cut(text, sizes) {
  const chunks = [];
  for (let from = 0; from < text.length; from += chunks.at(-1).length) {
    chunks.push(text.slice(from, from + sizes[chunks.length % sizes.length]));
  }
  return chunks;
}

test("where the download is cut into chunks makes no difference", () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 3000 }), { minLength: 1 });
  const property = fc.asyncProperty(anyLines, sizes, async (lines, sizes) => {
    const log = lines.join("\n");
    expect(await readJobLog(cut(log, sizes), redact)).toEqual(await readJobLog([log], redact));
  });
  return fc.assert(property, seeded);
});

test("whatever a log holds, the result is plain, bounded and can be stored", () => {
  const property = fc.asyncProperty(anyLines, fc.nat(8), async (lines, repeats) => {
    const step = await readJobLog(Array(repeats + 1).fill(`${lines.join("\n")}\n`), redact);
    const { excerpt, title, locations, ending, fingerprint } = step;

    for (const text of [excerpt, title, ...locations, ...ending, ...fingerprint.tests]) {
      expect(text.replaceAll(/[\n\t]/g, "")).not.toMatch(/\p{Cc}/u);
    }
    // The first errors, the last errors, and twenty last lines of the greatest length.
    expect(excerpt.length).toBeLessThan(7000 + 5000 + 20 * 2100);
    expect(fingerprintSchema.parse(JSON.parse(JSON.stringify(fingerprint)))).toEqual(fingerprint);
  });
  return fc.assert(property, seeded);
});

test("no part of a secret comes out, wherever in a line or a log it stands", () => {
  const leak = fc.tuple(anyLine, anyLine).map(([start, end]) => `${start} ${SECRET} ${end}`);

  const property = fc.asyncProperty(anyLines, leak, anyLines, async (above, line, below) => {
    const output = [...above, line, ...below].join("\n");
    const header = ["##[group]Run a", line, `shell: ${line}`, "##[endgroup]", "##[error]"];

    for (const log of [output, actionsLog({ command: line, output }), header.join("\n")]) {
      expect(JSON.stringify(await readJobLog([log], redact))).not.toContain(SECRET.slice(0, 7));
    }
  });
  return fc.assert(property, seeded);
});

test("a secret stays hidden at every distance from where a long name or message is cut", () => {
  const lead = fc.constantFrom("TAP version 13\nnot ok 1 - ", "a.ts(3,7): error TS1: ", "error: ");
  const pad = fc
    .tuple(fc.constantFrom(100, 200, 300, 400, 500, 1000, 2000), fc.nat(60))
    .map(([limit, short]) => "x ".repeat(limit).slice(0, limit - short));

  const property = fc.asyncProperty(lead, pad, async (lead, pad) => {
    const step = await stepOf(`${lead}${pad}${SECRET} and more`);
    expect(JSON.stringify(step)).not.toContain(SECRET.slice(0, 7));
  });
  return fc.assert(property, { ...seeded, numRuns: 300 });
});

test("one error among any quiet lines is kept, and the notes account for every line left out", () => {
  const property = fc.asyncProperty(quietLines, word, quietLines, async (above, name, below) => {
    const error = `error: no symbol ${name}`;
    const { excerpt, fingerprint } = await stepOf([...above, error, ...below].join("\n"));

    const covered = excerpt
      .split("\n")
      .map((line) => Number(/^\[… log cut: (\d+) lines? omitted/.exec(line)?.[1] ?? 1));

    expect(excerpt).toContain([...above.slice(-4), error, ...below.slice(0, 12)].join("\n"));
    expect(covered.reduce((sum, lines) => sum + lines)).toBe(above.length + below.length + 2);
    expect(fingerprint.errors).toEqual([error]);
  });
  return fc.assert(property, seeded);
});

test("a failure keeps its fingerprint whatever its order, colours, times, folder and line ends", () => {
  const names = fc.uniqueArray(word, { minLength: 1, maxLength: 5 });
  const looks = fc.record({
    reversed: fc.boolean(),
    colour: fc.constantFrom("", "\x1b[31m", "\x1b[1;38;5;9m"),
    end: fc.constantFrom("\n", "\r\n"),
    folder: word,
    number: fc.integer({ min: 1, max: 99_999 }),
    noise: quietLines,
  });

  async function fingerprintOf(names, { reversed, colour, end, folder, number, noise }) {
    const ordered = reversed ? names.toReversed() : names;
    const errors = ordered.map((it) => `Error: /${folder}/${it}.js:${number} took ${number} ms`);
    const lines = [...noise, ...tap(...ordered).split("\n"), ...errors];

    return (await stepOf(lines.map((line) => colour + line).join(end))).fingerprint;
  }

  const property = fc.asyncProperty(names, looks, looks, async (names, one, other) => {
    const fingerprint = await fingerprintOf(names, one);

    expect(fingerprint.tests).toEqual(names.toSorted());
    expect(await fingerprintOf(names, other)).toEqual(fingerprint);
  });
  return fc.assert(property, seeded);
});

test("among any steps that pass, the one that failed is found, with its command and exit code", () => {
  const passing = fc.array(fc.record({ command: word, output: fc.oneof(quiet, word.map(tap)) }));
  const logsOf = (steps) => steps.map((step) => actionsLog({ ...step, exitCode: 0 }));
  const script = fc.array(word, { minLength: 1 }).map((lines) => lines.join("\n"));
  const code = fc.integer({ min: 1, max: 255 });

  const property = fc.asyncProperty(
    passing,
    script,
    code,
    passing,
    async (before, command, exitCode, after) => {
      const failing = actionsLog({ command, output: tap("adds"), exitCode });

      expect(
        await readJobLog([...logsOf(before), failing, ...logsOf(after)], redact),
      ).toMatchObject({
        script: { command },
        exitCode,
        fingerprint: { tests: ["adds"] },
      });
    },
  );
  return fc.assert(property, seeded);
});
