// What the model is told about Forge's measurements.
import {
  type CheckResult,
  type CommandRecord,
  describeFinding,
  type Evidence,
  type Finding,
  proofOf,
  timedOutWords,
} from "../../domain/evidence.js";
import { type Criterion, quoteBlock } from "../../domain/task.js";
import { namedFailures, newFailures } from "../../proof/failures.js";
import { keepEnds } from "../../text/truncate.js";
import { bullets, lines, listSome, paragraphs, shortSha } from "../../text/words.js";

const SHOWN_OUTPUT = 12_000;
const MOST_FINDINGS = 30;

const REPLY_IS_ADDED = "Your first reply stays as the description, so do not repeat it.";

/** In the order in which to mend them: each kind can be the cause of those below it. */
const KINDS: Record<string, string> = {
  missing_command: "Missing command (only what set-up installs is there)",
  missing_dependency: "Missing dependency (declare it in the manifest)",
  syntax: "Syntax error",
  missing_code: "Missing name or module",
  type: "Type error",
  assertion: "Failed assertion",
  timeout: "Timeout",
  lint: "Lint",
  other: "Other",
};

export function explainFailures({ commit, results }: Evidence): string {
  const failed = results.filter(({ verdict }) => verdict === "failed");

  return paragraphs(
    `You cannot finish: checks fail in a fresh checkout of your commit ${shortSha(commit)}.`,
    ...failed.map((result) => describeFailure(result, Math.floor(SHOWN_OUTPUT / failed.length))),
    "Ignored files and edits to dependencies do not reach that checkout. Mend the cause and " +
      "commit again. If a criterion's check is wrong or too wide, correct it with plan_edits.",
  );
}

function describeFailure({ role, criteria, after, before }: CheckResult, room: number): string {
  const fresh = newFailures(before, after);
  const old = namedFailures(after).filter((name) => !fresh.includes(name));
  const sorted = keepEnds(sortedDiagnostics(after, before), Math.floor(room / 2));
  const how =
    after.status === "timed_out" ? timedOutWords(after) : `failed with exit code ${after.exitCode}`;

  return lines(
    `\`${after.command}\` ${how}.`,
    criteria.length > 0 && `It is the check of ${criteria.join(", ")}.`,
    role === "original" &&
      "It ran as it was defined before your change, and must pass that way too.",
    role === "step" && "It is a step of a check that already fails, so it ran alone.",
    before?.status === "passed" && "It passes without your change.",
    fresh.length > 0 && `${before ? "Newly failing" : "Failing"}: ${listSome(fresh, 10)}`,
    old.length > 0 && `Failing before your change too, so not yours to mend: ${listSome(old, 5)}`,
    sorted && quoteBlock("data", 'about="Failures by kind"', sorted),
    quoteBlock(
      "data",
      'about="Output"',
      keepEnds(after.output, sorted ? Math.floor(room / 3) : room),
    ),
  );
}

function sortedDiagnostics(after: CommandRecord, before: CommandRecord | undefined): string {
  const old = new Set(before?.diagnostics?.map(({ message }) => message));
  const fresh = after.diagnostics?.filter(({ message }) => !old.has(message)) ?? [];

  return paragraphs(
    ...Object.entries(KINDS).map(([kind, title]) => {
      const found = fresh.filter((it) => it.kind === kind).map((it) => it.excerpt || it.message);
      return found.length > 0 && lines(`${title}:`, ...found);
    }),
  );
}

/** The criteria that the model could still prove, as a message. Empty when there are none. */
export function explainUnproven(
  evidence: Evidence,
  criteria: readonly Criterion[],
  focused: readonly string[],
): string {
  const open = criteria.flatMap(({ id, check }) => {
    const proof = proofOf(evidence, id);
    if (proof?.verdict === "nothing_to_test" || proof?.verdict === "still_holds") return [];
    if (!check) return `${id} has no check.`;
    if (proof?.verdict === "failing") return `${id} has a check that already fails. Narrow it.`;
    if (proof?.verdict === "inconclusive") return `${id} is inconclusive: ${proof.reason}.`;

    return proof?.verdict === "passes_either_way" ? `${id} passes without your change too.` : [];
  });
  if (open.length === 0) return "";

  return lines(
    "The checks pass, but these criteria are not proven:",
    bullets(open),
    "Proof is a test that a test runner names as failing without your change and passing with " +
      "it. Commit such a test, and give the runner's command as the check with plan_edits.",
    focused.length > 0 && `For the tests that you changed: ${focused.join(" or ")}`,
    "If no test can show a criterion, as for documentation or a refactoring, reply with a " +
      `sentence that says so. ${REPLY_IS_ADDED} You are asked only once.`,
  );
}

export function explainRewrites(findings: readonly Finding[]): string {
  if (findings.length === 0) return "";

  return lines(
    "The checks change tracked files, so they tested other bytes than you committed:",
    describeFindings(findings),
    "Run those commands yourself and commit what they change. Until then the work is not " +
      `verified. If you cannot, reply with a sentence that says why. ${REPLY_IS_ADDED}`,
  );
}

/** For tests that passed on the base, and that the change loses or would fail. */
export function explainUntested(
  findings: readonly Finding[],
  { results, failedBaseRuns = [] }: Evidence,
): string {
  if (findings.length === 0) return "";

  // Why a test did not run shows only in what its suite printed.
  const areLost = findings.some(({ kind }) => kind === "lost_test");
  const suites = areLost ? results.filter(({ role }) => role === "check") : [];
  const areBroken = findings.some(({ kind }) => kind === "base_test_fails");
  const outputs = [
    ...suites.map(({ after }) => `$ ${after.command}\n${after.output}`),
    ...(areBroken ? failedBaseRuns : []).map(
      ({ command, output }) => `$ ${command} # with the tests as the base has them\n${output}`,
    ),
  ];

  return lines(
    "Tests that passed without your change no longer run, or pass only as you edited them:",
    describeFindings(findings),
    ...outputs.map((output) =>
      quoteBlock(
        "data",
        'about="Output"',
        keepEnds(output, Math.floor(SHOWN_OUTPUT / 2 / outputs.length)),
      ),
    ),
    "Restore the tests and mend the code, or reply with the reason why they had to change. " +
      `That reason will head the report. ${REPLY_IS_ADDED}`,
  );
}

function describeFindings(findings: readonly Finding[]): string {
  const shown = findings.slice(0, MOST_FINDINGS);
  const rows = shown.map(describeFinding);
  const more = findings.length - shown.length;

  return lines(
    quoteBlock("data", 'about="Findings"', bullets(rows)),
    more > 0 && `And ${more} more.`,
  );
}
