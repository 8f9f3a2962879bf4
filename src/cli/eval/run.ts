import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { readTextFile } from "../../config/read-text.js";
import type { RepositoryConfig } from "../../config/repository.js";
import { UserError } from "../../domain/errors.js";
import { dayOf } from "../../domain/lesson.js";
import { evaluate, tracesOf } from "../../eval/evaluate.js";
import type { Survey } from "../../eval/examine.js";
import { gitFolderOf, recentCandidates } from "../../eval/history.js";
import { mine } from "../../eval/mine.js";
import { resultsReport, totalsOf } from "../../eval/report.js";
import { emptyResults, type Results, resumeFrom } from "../../eval/results.js";
import { candidatesIn } from "../../eval/task-file.js";
import { parseLessons, type WrittenLesson } from "../../memory/markdown.js";
import { createModel } from "../../model/client.js";
import { requireGit } from "../../project/machine.js";
import { stopSignal } from "../../server/stop-signal.js";
import { redactedJson } from "../../text/redact.js";
import { count, lines, paragraphs } from "../../text/words.js";
import { removeDirectory, replaceFile } from "../../workspace/disk.js";
import { describeLocalRepository } from "../../workspace/local.js";
import { configAt, configFrom } from "../local/input.js";
import { readLessonFile } from "../local/memory-file.js";
import {
  type LocalSettings,
  localCache,
  prepareLocalMachine,
  readLocalModel,
  readLocalSettings,
} from "../local/parts.js";
import { defaultResultFile, readResults, requireWritable, settingsOf } from "./files.js";
import { evalProgress } from "./progress.js";

export interface EvalOptions {
  repo: string;
  limit?: number;
  scan?: number;
  tasks?: string;
  mine?: string;
  config?: string;
  memory?: string;
  out?: string;
  json?: boolean;
}

/** What the options say to try. */
interface Selection extends Pick<Survey, "root" | "candidates" | "supplied" | "limit"> {
  config: RepositoryConfig | undefined;
}

const DEFAULT_LIMIT = 10;
const DEFAULT_SCAN = 500;

const READABLE_FUTURE =
  "Without a sandbox, the model can also read the repository's later commits, each fix included. " +
  "These results may flatter it.";

/** `forge eval`. Returns the exit code. */
export async function runEval(options: EvalOptions): Promise<number> {
  await requireGit();
  const selection = await select(options);

  return options.mine === undefined
    ? measure(selection, options)
    : mineOnly(selection, options.mine, !!options.json);
}

async function select({ repo, tasks, config, limit, scan }: EvalOptions): Promise<Selection> {
  const { root } = await describeLocalRepository(repo);
  const supplied = tasks !== undefined;

  return {
    root,
    supplied,
    config: config === undefined ? undefined : configFrom(config, readTextFile(config)),
    candidates: supplied
      ? (await candidatesIn(tasks, readTextFile(tasks), root)).slice(0, limit)
      : await recentCandidates(root, scan ?? DEFAULT_SCAN),
    limit: supplied ? Number.POSITIVE_INFINITY : (limit ?? DEFAULT_LIMIT),
  };
}

async function mineOnly(selection: Selection, file: string, json: boolean): Promise<number> {
  if (existsSync(file)) throw new UserError(`${file} exists already. Name a new file.`);
  requireWritable(file);

  const settings = readLocalSettings(undefined);
  const mined = await withSurvey(selection, settings, [], (survey) =>
    mine(survey, (found) => replaceFile(file, `${JSON.stringify(found, null, 2)}\n`)),
  );

  const found = mined.tasks.length;
  const summary = lines(
    mined.stopped,
    `Found ${count(found, "task")}. Passed over: ${mined.passedOver.length}. ` +
      `Not judged: ${mined.notJudged.length}.`,
    found > 0 && `Edit the texts in ${file}, then give it to forge eval with --tasks.`,
  );
  console.log(json ? redactedJson(mined, settings.redact) : summary);

  const complete = selection.supplied ? found === selection.candidates.length : found > 0;
  return complete && !mined.stopped ? 0 : 1;
}

async function measure(selection: Selection, options: EvalOptions): Promise<number> {
  const model = readLocalModel();
  const local = readLocalSettings(model);
  const { redact, work } = local;
  const lessonFile = options.memory === undefined ? undefined : readLessonFile(options.memory);
  const lessons = lessonFile && parseLessons(lessonFile, redact);

  const out = resolve(options.out ?? defaultResultFile(work.dataDir, selection.root, model.name));
  const { config, candidates } = selection;
  const given = settingsOf({ model, config, sandbox: work.sandbox, lessonText: lessonFile?.text });
  const settings = JSON.parse(redactedJson(given, redact));
  const earlier = existsSync(out)
    ? resumeFrom(out, readResults(out), settings, candidates)
    : emptyResults(settings);
  requireWritable(out);

  const asJson = ({ version, ...rest }: Results): string =>
    redactedJson({ version, totals: totalsOf(rest.tasks), ...rest }, redact);
  const save = (results: Results): Promise<void> => replaceFile(out, `${asJson(results)}\n`);

  const { results, stopped } = await withSurvey(selection, local, [out], async (survey) => {
    const notes = lines(
      survey.sandbox.kind === "none" && READABLE_FUTURE,
      lessons && undatedLessons(lessons),
      earlier.tasks.length > 0 && `Resuming ${out}: ${count(earlier.tasks.length, "task")} done.`,
    );
    if (notes) console.error(notes);

    await save(earlier);
    const parts = { model: createModel(model), mcpServers: local.mcp.servers };
    return evaluate({ ...survey, ...parts, lessons, out, save }, earlier);
  });

  const where = lines(
    `Results: ${out}`,
    existsSync(tracesOf(out)) && `Traces, diffs and reports: ${tracesOf(out)}`,
  );
  if (stopped) console.error(`${stopped} The same command goes on from here.`);
  console.log(
    options.json ? asJson(results) : `\n${redact(paragraphs(resultsReport(results), where))}`,
  );
  return !stopped && isComplete(selection, results) ? 0 : 1;
}

async function withSurvey<Result>(
  { config, ...selection }: Selection,
  settings: LocalSettings,
  privatePaths: readonly string[],
  work: (survey: Survey) => Promise<Result>,
): Promise<Result> {
  const future = [selection.root, await gitFolderOf(selection.root), ...privatePaths];
  const { sandbox, scratch } = await prepareLocalMachine(settings, future);
  const progress = evalProgress(process.stderr, settings.redact);
  const signal = stopSignal();
  signal.addEventListener("abort", () => progress.line("Stopping, and removing the checkouts."));

  try {
    return await work({
      ...selection,
      sandbox,
      scratch,
      cache: localCache(settings, selection.root),
      progress,
      configAt: config ? async () => config : configAt,
      redact: settings.redact,
      signal,
    });
  } finally {
    progress.close();
    await removeDirectory(scratch);
  }
}

/** A lesson without a date is read as today's. */
function undatedLessons(lessons: readonly WrittenLesson[]): string | false {
  const undated = lessons.filter(({ date }) => date >= dayOf(new Date())).length;

  return (
    undated > 0 &&
    `No task gets ${count(undated, "lesson")} with no date before today. ` +
      'Date a lesson with a line "  - Date: YYYY-MM-DD".'
  );
}

function isComplete({ supplied, candidates }: Selection, { tasks, notJudged }: Results): boolean {
  return supplied
    ? candidates.every(({ commit }) => tasks.some((it) => it.commit === commit))
    : tasks.length > 0 && notJudged.length === 0;
}
