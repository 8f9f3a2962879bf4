// Gives each task to the agent, and its result to the judge.
import { mkdir, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { assessOutcome, standing } from "../app/report/assessment.js";
import { costWords, shortfall } from "../app/report/wording.js";
import { proofOf } from "../domain/evidence.js";
import type { Outcome } from "../domain/outcome.js";
import { listedMemory } from "../memory/listed.js";
import type { WrittenLesson } from "../memory/markdown.js";
import { createFileLog } from "../store/log/file-log.js";
import { shortSha } from "../text/words.js";
import { examine, type Survey, setAside, titleOf, type ValidTask } from "./examine.js";
import { dayOfCommit } from "./history.js";
import type { Judgement } from "./judge.js";
import { entryLine, taskReport } from "./report.js";
import { digestOf, type Entry, type Results, type TaskResult, withEntry } from "./results.js";
import { type Solution, type SolveRequest, solve } from "./solve.js";
import { walk } from "./walk.js";

const KEPT_NAMES = 50;
/** Traces and diffs hold the repository's code. */
const OWNER_ONLY = { mode: 0o700, recursive: true };

export interface Evaluation extends Survey, Pick<SolveRequest, "model" | "mcpServers"> {
  lessons: readonly WrittenLesson[] | undefined;
  /** The result file. */
  out: string;
  save(results: Results): Promise<void>;
}

/** The folder beside a result file that holds each task's trace, diff and report. */
export function tracesOf(out: string): string {
  return `${out.replace(/\.json$/i, "")}.traces`;
}

/** Goes on from `earlier`, and saves after each commit. */
export async function evaluate(
  evaluation: Evaluation,
  earlier: Results,
): Promise<{ results: Results; stopped: string | undefined }> {
  let results = earlier;

  const stopped = await walk(evaluation, async (candidate) => {
    const isThis = ({ commit }: { commit: string }): boolean => commit === candidate.commit;
    if (results.tasks.some(isThis)) return { counts: true };
    if (!evaluation.supplied && results.passedOver.some(isThis)) return {};

    let isTask = false;
    const entry = await examine(evaluation, candidate, (task) => {
      isTask = true;
      return tryTask(evaluation, task);
    });
    if (entry.list === "routine") return { routine: true };

    results = withEntry(results, entry);
    await evaluation.save(results);
    evaluation.progress.line(entryLine(entry));
    return { counts: isTask, failed: entry.list === "notJudged" };
  });

  return { results, stopped };
}

async function tryTask(evaluation: Evaluation, task: ValidTask): Promise<Entry> {
  const { model, mcpServers, progress, out } = evaluation;
  const { candidate, config, judge, history } = task;
  const { commit } = candidate;

  const stem = join(basename(tracesOf(out)), commit.slice(0, 12));
  const files = { trace: `${stem}.jsonl`, diff: `${stem}.diff`, report: `${stem}.txt` };
  const at = (file: string): string => join(dirname(out), file);
  await mkdir(tracesOf(out), OWNER_ONLY);

  const lessons = await earlierLessons(evaluation, candidate.parent);
  progress.status(`${shortSha(commit)} setting up for Forge`);
  const solution = await solve(evaluation, {
    candidate,
    config,
    model,
    mcpServers,
    memory: lessons && listedMemory(lessons),
    log: createFileLog(at(files.trace)),
    onEvent({ type }, { spent }) {
      if (type !== "model_requested") return;
      progress.status(`${shortSha(commit)} Forge is at step ${spent.steps + 1}`);
    },
  });

  const { outcome, work } = solution;
  await writeFile(at(files.diff), work?.diff ?? "");
  if (outcome.ending.kind === "failed") {
    const { detail, log } = outcome.ending;
    const lost = outcome.spent.steps > 0 ? ` ${costWords(outcome.spent)}.` : "";
    return setAside("notJudged", candidate, detail + lost, log);
  }

  progress.status(`${shortSha(commit)} judging the result`);
  if (work) await history.importPack(work.pack);
  const judgement = work ? await judge.judge(work.head) : unchanged(task);

  const value = { ...resultOf(task, solution, judgement), lessons: lessons?.length, files };
  await writeFile(at(files.report), evaluation.redact(taskReport(value, solution, judgement)));
  return { list: "tasks", value };
}

/** A lesson of the parent's own day may have come from the review of this very fix. */
async function earlierLessons(
  { lessons, root }: Evaluation,
  parent: string,
): Promise<WrittenLesson[] | undefined> {
  const day = await dayOfCommit(root, parent);
  return lessons?.filter(({ date }) => date < day);
}

function unchanged({ judge }: ValidTask): Judgement {
  return { failing: judge.failingBefore, runs: [] };
}

function resultOf(
  { candidate, judge }: ValidTask,
  { outcome }: Solution,
  { failing }: Judgement,
): Omit<TaskResult, "files"> {
  const verified = standing(assessOutcome(outcome)) === "success";

  return {
    commit: candidate.commit,
    title: titleOf(candidate),
    textDigest: digestOf(candidate.text),
    solved: failing.length === 0,
    verdict: verdictOf(outcome, verified),
    verified,
    stopped: shortfall(outcome),
    failingBefore: judge.failingBefore.slice(0, KEPT_NAMES),
    failingAfter: failing.slice(0, KEPT_NAMES),
    needsNewNames: judge.needsNewNames,
    ownRelease: judge.ownRelease,
    spent: outcome.spent,
  };
}

/** Criteria that the model adds, such as "nothing else breaks", often pass either way. */
function verdictOf({ work, criteria }: Outcome, verified: boolean): TaskResult["verdict"] {
  if (!work) return "no change";

  const asked = criteria.filter(({ origin }) => origin === "person");
  if (asked.every(({ id }) => proofOf(work.evidence, id)?.verdict === "proven")) return "proven";
  return verified ? "verified" : "not verified";
}
