// Takes one commit from the history to a judge for it, or to the reason why there is none.
import { join } from "node:path";
import { readTaskFile } from "../app/intake/task-file.js";
import type { RepositoryConfig } from "../config/repository.js";
import { messageOf } from "../domain/errors.js";
import type { CommandRecord } from "../domain/evidence.js";
import { clip, stripAnsi } from "../text/truncate.js";
import { firstLine, shortSha } from "../text/words.js";
import type { History } from "../workspace/workspace.js";
import { testsOf } from "./commit-tests.js";
import type { Candidate } from "./history.js";
import { type Judge, validate } from "./judge.js";
import type { Entry } from "./results.js";
import { cacheOfTask, openWorkspace, type Testbed } from "./solve.js";

const LONGEST_LOG_LINE = 160;

export interface Progress {
  /** What is going on just now. */
  status(text: string): void;
  /** Something that is settled. */
  line(text: string): void;
  /** How many of the wanted tasks are done. */
  advance(done: number, wanted: number): void;
}

export interface Survey extends Testbed {
  candidates: readonly Candidate[];
  /** A person chose them, so each one that makes no task is worth a line. */
  supplied: boolean;
  /** How many tasks are wanted. */
  limit: number;
  configAt(history: History, commit: string): Promise<RepositoryConfig>;
  progress: Progress;
}

/** A commit whose tests fail before it and pass after it. */
export interface ValidTask {
  candidate: Candidate;
  config: RepositoryConfig;
  judge: Judge;
  /** The judge's. */
  history: History;
}

export type NoTask =
  | Extract<Entry, { list: "notJudged" | "passedOver" }>
  /** Changes no source, or no tests. */
  | { list: "routine" };

/** The judge lasts as long as `use` does. Only a stop is thrown. */
export async function examine<Result>(
  survey: Survey,
  candidate: Candidate,
  use: (task: ValidTask) => Promise<Result>,
): Promise<Result | NoTask> {
  const { commit, parent } = candidate;
  const cache = cacheOfTask(survey, candidate);
  const workspace = await openWorkspace(survey.sandbox, join(survey.scratch, "judge"), cache);
  const { history } = workspace;

  try {
    await workspace.ensureCommit({ url: survey.root }, commit);

    const tests = await testsOf(history, candidate);
    if (!tests.ok && tests.routine && !survey.supplied) return { list: "routine" };
    if (!tests.ok) return setAside("passedOver", candidate, tests.reason);
    if (!titleOf(candidate)) return setAside("passedOver", candidate, "its message is empty");

    const onStep = (text: string): void => survey.progress.status(`${shortSha(commit)} ${text}`);
    const config = await survey.configAt(history, parent);
    const context = { ...survey, workspace, config, onStep };
    const validation = await validate(context, candidate, tests.paths);
    if (validation.kind === "valid") {
      return await use({ candidate, config, history, judge: validation.judge });
    }

    const list = validation.kind === "unfit" ? "passedOver" : "notJudged";
    return setAside(list, candidate, validation.reason, validation.log);
  } catch (error) {
    // Ctrl-C also reaches the git process of the moment, so a stop can surface as its failure.
    survey.signal.throwIfAborted();
    return setAside("notJudged", candidate, messageOf(error));
  } finally {
    await workspace.dispose();
  }
}

export function setAside(
  list: "notJudged" | "passedOver",
  candidate: Candidate,
  why: string,
  log?: CommandRecord,
): Exclude<NoTask, { list: "routine" }> {
  const reason = stripAnsi(log ? `${why} (${gistOf(log)})` : why);
  const about = { commit: candidate.commit, title: titleOf(candidate) };

  return { list, value: { ...about, reason, output: log?.output } };
}

export function titleOf({ text }: Candidate): string {
  return stripAnsi(readTaskFile(text).title);
}

function gistOf({ command, status, diagnostics, output }: CommandRecord): string {
  const rows = output.trim().split("\n");
  const telling = diagnostics?.[0]?.message ?? rows.find((it) => /error/i.test(it)) ?? rows.at(-1);
  const gist = status === "timed_out" ? "timed out" : firstLine(telling ?? "") || "no output";

  return `\`${clip(command, LONGEST_LOG_LINE)}\`: ${clip(gist, LONGEST_LOG_LINE)}`;
}
