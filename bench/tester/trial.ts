// Runs the real tester on a base, and then its kept tests on each head.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { configAt } from "../../src/cli/local/input.js";
import {
  prepareLocalMachine,
  readLocalModel,
  readLocalSettings,
  stopSignal,
} from "../../src/cli/local/parts.js";
import { progressPrinter } from "../../src/cli/local/progress.js";
import { UserError } from "../../src/domain/errors.js";
import type { Opinion } from "../../src/domain/independent.js";
import { createRecorder } from "../../src/domain/recorder.js";
import type { Task } from "../../src/domain/task.js";
import { DEFAULT_IDENTITY } from "../../src/engine/local-run.js";
import { withTeam } from "../../src/engine/phases/assemble.js";
import { prepare } from "../../src/engine/phases/prepare.js";
import { type Written, writeTests } from "../../src/engine/phases/write-tests.js";
import { openSession } from "../../src/engine/session/session.js";
import { startAt, startRun } from "../../src/engine/session/start.js";
import { createModel } from "../../src/model/client.js";
import { runIndependentTests } from "../../src/proof/independent.js";
import { createMapper } from "../../src/repomap/mapper.js";
import { createFileLog } from "../../src/store/log/file-log.js";
import { createWorkspaces } from "../../src/workspace/open.js";
import { BASE_REF, copyCommits, headRef } from "./repository.js";

export interface Trial {
  repo: string;
  task: Task;
  base: string;
  heads: { name: string; ref: string }[];
}

export interface TrialResult {
  written: Written;
  heads: { name: string; tests: Opinion[] }[];
}

export async function runTrial({ repo, task, base, heads }: Trial): Promise<TrialResult> {
  const modelSettings = readLocalModel();
  const settings = readLocalSettings(modelSettings);
  const { sandbox, scratch } = await prepareLocalMachine(settings, [repo]);

  try {
    const url = join(scratch, "commits.git");
    copyCommits(
      repo,
      url,
      base,
      heads.map(({ ref }) => ref),
    );

    const request = { repositoryKey: "trial", runId: "trial", identity: DEFAULT_IDENTITY };
    const workspace = await createWorkspaces({ dataDir: scratch, sandbox }).open(request);
    const fetch = async (ref: string): Promise<string> => {
      const commit = await workspace.fetch({ url }, ref);
      if (!commit) throw new Error(`The copy lacks ${ref}.`);
      return commit;
    };

    const { history } = workspace;
    const commit = await fetch(BASE_REF);
    const log = createFileLog();
    const state = await startRun(log, history, task, await startAt(history, commit));

    const prepared = await prepare(
      await openSession({
        runId: request.runId,
        config: await configAt(history, commit),
        recorder: createRecorder(log, state, progressPrinter(process.stderr)),
        workspace,
        model: createModel(modelSettings),
        inbox: { read: async () => [] },
        mapper: createMapper(),
        redact: settings.redact,
        signal: stopSignal(),
      }),
    );
    if (!prepared.ok) throw new UserError(`Set-up failed: ${JSON.stringify(prepared.ending)}`);

    const written = await withTeam(prepared.working, writeTests);
    const result: TrialResult = { written, heads: [] };
    if (!written.ok) return result;

    // Only now does a head reach the mirror, which the tester's commands can read.
    for (const [index, { name }] of heads.entries()) {
      const sides = { base: commit, head: await fetch(headRef(index)) };
      const tests = await runIndependentTests(prepared.working, sides, written.suite);
      result.heads.push({ name, tests });
    }
    return result;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
