import type { Fingerprint } from "../../../../domain/ci-check.js";
import { createOutputReader } from "../../../../ecosystems/read-output.js";
import { anyOf } from "../../../../ecosystems/shared/patterns.js";
import { REDACTED } from "../../../../text/redact.js";
import { clip, detached, stripAnsi } from "../../../../text/truncate.js";
import { firstLine } from "../../../../text/words.js";
import { createExcerpt } from "./excerpt.js";
import { joinFingerprints, looksLikeError, normalise } from "./fingerprint.js";
import {
  INFRASTRUCTURE_SIGN,
  type InfrastructureCause,
  infrastructureCause,
} from "./infrastructure.js";

const MOST_ERRORS = 300;
const MOST_LOCATIONS = 20;
/** An outage that a step outlived by more lines than this is not why it failed. */
const OUTAGE_REACH = 40;

/** A failed test, in the words of a runner that Forge has no reader for. */
const FAILED_TEST = anyOf([
  /\bAssertion(?:Failed)?(?:Error|Exception)\b|\b[Aa]ssertion\b.{0,60}\bfailed\b/,
  /^\W{0,8}(?:FAIL:?|FAILED|not ok) (?!.*\[setup failed\])/,
  /^\W{0,8}[1-9]\d* (?:failed|failing)\b|\b[1-9]\d* (?:tests?|specs?) failed\b/,
  /\b(?:[Tt]ests?|examples?|specs?|assertions|passed)\b.{0,40}\b[1-9]\d* (?:failed|failures?)\b/,
  /\bFail(?:ures|ed): +[1-9]\d*(?:[,.]|$)/,
]);

const KEY_EDGE = /-----(BEGIN|END) [A-Z ]{0,20}PRIVATE KEY-----/;
const KEY_BODY = /[A-Za-z0-9+/=]{16,}\s*$/;

/** Where a message was cut short. Half a secret would no longer be recognised as one. */
const CUT_WORD = /\S*…$/;

export type Redact = (text: string) => string;

/** What a failing command's output says. Every text in it is redacted. */
export interface Findings {
  fingerprint: Fingerprint;
  excerpt: string;
  /** `path:line: message` */
  locations: string[];
  /** A test failed, or an error has a place in the code. */
  ownFault: boolean;
  infrastructure: InfrastructureCause | undefined;
  /** The last lines, normalised. They tell failures apart when no line looks like an error. */
  ending: string[];
}

export interface OutputScan {
  push(line: string): void;
  finish(): Findings;
}

/** Takes plain lines, and holds a bounded amount however many there are. */
export function scanOutput(redact: Redact): OutputScan {
  const runners = createOutputReader();
  const excerpt = createExcerpt();
  const errors = new Map<string, string>();
  let uncounted = 0;
  let outage: { cause: InfrastructureCause | undefined; linesSince: number } | undefined;
  let inKey = false;
  let testFailed = false;

  /** An excerpt can begin inside a key, where the redactor would not know it for one. */
  function withoutKey(line: string): string {
    const edge = line.includes("-----") && KEY_EDGE.exec(line);
    inKey = edge ? edge[1] === "BEGIN" : inKey && KEY_BODY.test(line.slice(-100));
    return inKey && !edge ? REDACTED : line;
  }

  /** False for a repeat, which must not crowd other errors out of the excerpt. */
  function noteError(line: string): boolean {
    const mark = normalise(line);
    if (errors.has(mark)) return false;

    if (errors.size < MOST_ERRORS) errors.set(detached(mark), detached(line));
    else uncounted++;
    return true;
  }

  return {
    push(raw) {
      const line = withoutKey(raw);
      const blames = INFRASTRUCTURE_SIGN.test(line);

      if (blames) outage = { cause: infrastructureCause(line), linesSince: 0 };
      else if (outage) outage.linesSince++;
      testFailed ||= FAILED_TEST.test(line);

      runners.push(line.startsWith("##[error]") ? line.slice("##[error]".length) : line);
      excerpt.push(line, (blames || looksLikeError(line)) && noteError(line));
    },

    finish() {
      const { tests, unloadable, diagnostics } = runners.finish();
      const failed = tests.filter(({ status }) => status === "failed");
      const located = diagnostics.filter(({ path }) => path);
      const marks = (lines: string[]): string[] => lines.map((line) => normalise(redact(line)));

      const fingerprint = joinFingerprints([
        {
          tests: [...failed.map(({ id }) => id), ...unloadable].map((id) => clip(redact(id), 300)),
          errors: marks([...errors.values()]),
        },
        { tests: [], errors: uncounted > 0 ? [`… and ${uncounted} more error lines`] : [] },
      ]);

      // A failing test or a located error is the code's, whatever else the output mentions.
      const ownFault =
        testFailed || failed.length > 0 || located.some(({ kind }) => kind !== "other");
      const recent = outage && outage.linesSince <= OUTAGE_REACH;

      return {
        fingerprint,
        excerpt: redact(excerpt.text()),
        locations: located
          .slice(0, MOST_LOCATIONS)
          .map(({ path, line, message }) => {
            const place = `${path}${line ? `:${line}` : ""}: `;
            return message?.startsWith(place) ? message : `${place}${message}`;
          })
          .map((text) => clip(firstLine(redact(text.replace(CUT_WORD, "…"))), 300)),
        ownFault,
        infrastructure: recent && !ownFault ? outage?.cause : undefined,
        ending: marks(excerpt.lastLines()).filter(Boolean),
      };
    },
  };
}

/** For output that is already in memory. */
export function scanText(text: string, redact: Redact): Findings {
  const scan = scanOutput(redact);
  for (const line of stripAnsi(redact(text)).split("\n")) scan.push(clip(line, 2000));

  return scan.finish();
}
