// From what its command shows to each claim's verdict.
import { posix } from "node:path";
import type { Proof } from "../domain/evidence.js";
import { entriesThat, type LedgerEntry } from "../domain/ledger.js";
import { listSome } from "../text/words.js";
import { attribute } from "./attribution.js";
import type { Bench } from "./bench.js";
import type { Checked } from "./checks.js";
import { examine, type Ground } from "./examine.js";
import type { Contrast } from "./red-green.js";
import type { Claim } from "./request.js";
import { pathsWith } from "./roles.js";
import { isCode } from "./usage.js";
import { stoppedEarly } from "./verdict.js";

const MOST_CANDIDATES = 200;

const MAY_BE_PROSE =
  /\b(?:do[ck]s?\b|do[ck]ument|read ?me|change ?log|notes?\b|news|guide|manual|tutorial|page|section|example|usage|mention|explain|describ|typo|spell|wording|licen[cs]e)/i;
/** How a claim names a document, and the paths that it may have. */
const WELL_KNOWN: readonly [RegExp, RegExp][] = [
  [/\breadme\b/i, /readme/i],
  [/\bchangelog\b/i, /change|news|history|release/i],
];

interface Case {
  claim: Claim;
  check: Checked;
  contrast: Contrast;
}

/** `found` is what the commands show, for a caller who has more to ask of the same runs. */
export async function proveClaims(
  ground: Ground,
  claims: readonly Claim[],
  alsoExamine: readonly Checked[] = [],
): Promise<{ proofs: Proof[]; found: Map<Checked, Contrast> }> {
  const checkOf = ({ id }: Claim): Checked | undefined =>
    ground.checked.find(
      ({ result }) => result.criteria.includes(id) && result.verdict === "passed",
    );

  const untestable = claims.filter(
    (claim) => (!claim.check || checkOf(claim)) && hasNothingToTest(ground, claim),
  );
  const testable = claims.filter((claim) => !untestable.includes(claim));
  const commands = new Set([...testable.flatMap((it) => checkOf(it) ?? []), ...alsoExamine]);
  const found = await examine(ground, [...commands]);

  const cases = testable.flatMap((claim): Case[] => {
    const check = checkOf(claim);
    const contrast = check && found.get(check);
    return check && contrast ? [{ claim, check, contrast }] : [];
  });

  const proofs = [
    ...judge(ground, cases),
    ...untestable.map(
      ({ id }): Proof => ({ criteria: [id], verdict: "nothing_to_test", tests: [] }),
    ),
  ];
  return { proofs, found };
}

/** By its kind, or where its words allow it and its check reads nothing but changed documents. */
function hasNothingToTest({ bench, byRunner }: Ground, claim: Claim): boolean {
  const { kind, check, text } = claim;
  if (!areDocumentsEdited(bench, claim) || (check && byRunner.has(check))) return false;
  if (kind === "docs") return true;
  if (!check) return false;

  const words = check.split(/[\s;&|<>()"'=]+/).map((word) => posix.normalize(`${word}/`));
  const isRead = (path: string): boolean => words.some((word) => `${path}/`.startsWith(word));
  const read = [...bench.roles.keys()].filter(isRead);
  if (read.some((path) => bench.roles.get(path) !== "docs" || isCode(path))) return false;

  // The author chooses the check, and must not take a claim about behaviour out of the count by it.
  return read.some((path) => !text || MAY_BE_PROSE.test(text) || mentions(text, path));
}

/** A claim that names the README or the changelog is not met by an edit to another document. */
function areDocumentsEdited({ roles }: Bench, { text = "" }: Claim): boolean {
  const documents = pathsWith(roles, "docs");
  const named = WELL_KNOWN.filter(([word]) => word.test(text) && !text.includes(" or "));

  return documents.length > 0 && named.every(([, path]) => documents.some((it) => path.test(it)));
}

function mentions(text: string, path: string): boolean {
  return text.toLowerCase().includes(posix.basename(path).toLowerCase());
}

function judge(ground: Ground, cases: readonly Case[]): Proof[] {
  const criteria = cases.filter(({ claim }) => claim.kind !== "feedback");
  const mended = share(criteria, ({ contrast }) => contrast.mended ?? []);
  const unproven = criteria.filter(({ claim }) => !mended.get(claim.id)?.length);
  const fresh = share(unproven, (it) => testsOfNewCode(ground, it));

  return cases.map((one): Proof => {
    const { claim, contrast } = one;
    const { verdict, reason, outOfTime, before } = contrast;
    const proof = { criteria: [claim.id], verdict, reason, outOfTime, before, tests: [] };

    const own = claim.kind === "feedback" ? contrast.mended : mended.get(claim.id);
    if (own?.length) return { ...proof, tests: own.map(({ name }) => name) };
    if (fresh.get(claim.id)?.length) return { ...proof, verdict: "new_code" };
    if (claim.kind === "docs" && areDocumentsEdited(ground.bench, claim)) {
      return { ...proof, verdict: "nothing_to_test" };
    }
    if (stillHolds(ground, one)) return { ...proof, verdict: "still_holds" };
    if (claim.kind === "feedback" || (verdict !== "proven" && verdict !== "new_code")) return proof;

    return { ...proof, verdict: "inconclusive", reason: whyNotItsOwn(ground, one, criteria) };
  });
}

/** A claim of no new behaviour gets only the tests that no other claim has a use for. */
function share(
  cases: readonly Case[],
  testsOf: (one: Case) => LedgerEntry[],
): Map<string, LedgerEntry[]> {
  const isModest = ({ claim }: Case): boolean => claim.kind !== undefined;
  const others = cases.filter((one) => !isModest(one)).flatMap(testsOf);
  const wanted = new Set(others.map(({ name }) => name));

  return attribute(
    cases.map((one) => {
      const tests = testsOf(one).filter(({ name }) => !isModest(one) || !wanted.has(name));
      return { id: one.claim.id, text: one.claim.text, tests: tests.slice(0, MOST_CANDIDATES) };
    }),
  );
}

/** An old test that merely shares a file or a package with new code says nothing about that code. */
function testsOfNewCode({ passedBefore, changedFiles }: Ground, { contrast }: Case): LedgerEntry[] {
  const { verdict, unloadable = [], before } = contrast;

  // Where a runner names no passing test, the command stands for one.
  if (verdict === "new_code" && unloadable.length === 0) {
    return [{ id: "", name: before?.command ?? "", occurrence: 1, result: "passed" }];
  }

  const added = unloadable.filter((test) => !passedBefore(test));
  return added.length > 0 ? added : unloadable.filter((test) => changedFiles.fileOf(test));
}

/** Existing tests hold it on both sides. Unless the claim says as much, no new test may be there. */
function stillHolds(ground: Ground, { claim, check, contrast }: Case): boolean {
  const { bench, byRunner, changedFiles, passedBefore } = ground;
  const { record, ledger } = check.seen;
  if (!byRunner.has(record.command) || !record.totals?.passed) return false;

  const passed = entriesThat("passed", ledger);
  const isSettled = contrast.verdict !== "inconclusive" && contrast.verdict !== "not_checked";
  if (contrast.verdict !== "passes_either_way") {
    return claim.kind === "unchanged" && isSettled && passed.some(passedBefore);
  }

  // A test that failed on the base, and passes without new product code, has been helped along.
  const failedBefore = new Set(ground.checked.flatMap((it) => it.base?.record.failingTests ?? []));
  if (passed.some(({ name }) => failedBefore.has(name))) return false;
  if (claim.kind === "unchanged") return true;

  const changed = pathsWith(bench.roles, "test", "runner");
  if (changed.length === 0 && changedFiles.texts.size === 0) return true;

  const cut = new Set(bench.changes.filter((it) => it.linesRemoved > 0).map(({ path }) => path));
  const isAsItWas = (test: LedgerEntry): boolean => {
    const file = changedFiles.fileOf(test) ?? "";
    return passedBefore(test) && !(cut.has(file) && changed.includes(file));
  };
  return ledger.unnamed.passed === 0 && passed.every(isAsItWas);
}

function whyNotItsOwn(ground: Ground, one: Case, criteria: readonly Case[]): string {
  const namesOf = (it: Case): string[] =>
    [...(it.contrast.mended ?? []), ...testsOfNewCode(ground, it)].map(({ name }) => name);
  const own = new Set(namesOf(one));
  if (own.size === 0) return "its tests are old ones, which cannot be loaded without the change";

  if (one.contrast.red && stoppedEarly(one.contrast.red) && one.contrast.verdict === "proven") {
    return "without the change, the runner stops at another criterion's test: give it a narrower check";
  }

  const rivals = criteria.filter((it) => it !== one && namesOf(it).some((name) => own.has(name)));
  const ids = listSome(rivals.map(({ claim }) => claim.id));
  return `it has no test of its own${ids && ` beside those of ${ids}`}, and a test proves one criterion`;
}
