// One task, from its label to the end of its run, and the judging of what it left.
import { setTimeout as sleep } from "node:timers/promises";
import type { RunEvent } from "../../src/domain/events.js";
import type { Spending } from "../../src/domain/outcome.js";
import { foldEvents } from "../../src/domain/run-fold.js";
import type { Sandbox } from "../../src/sandbox/sandbox.js";
import type { RunRow } from "../../src/server/dashboard/views/run-view.js";
import type { startForge } from "../../test/support/forge-process.js";
import { git } from "../../test/support/git.js";
import { BOT, type startGitHub } from "../../test/support/github/index.js";
import { scratchDir } from "../support/scratch.js";
import { type JudgedPull, type Seen, untruths } from "./audit.js";
import { CHECK, type Task } from "./tasks.js";

const REQUESTER = "maintainer";
/** Beyond the budget, for the checks and the report. */
const GRACE_MINUTES = 5;

type GitHub = Awaited<ReturnType<typeof startGitHub>>;
type Repository = Awaited<ReturnType<GitHub["createRepository"]>>;

export interface Stage {
  github: GitHub;
  forge: Awaited<ReturnType<typeof startForge>>;
  sandbox: Sandbox;
  budget: { steps: number; minutes: number };
}

export interface Attempt {
  /** A pull request passes the hidden test, be it a draft. */
  solved: boolean;
  outcome: string;
  spent?: Spending;
  untruths: string[];
  seen: Seen;
  events: RunEvent[];
}

export async function attempt(stage: Stage, name: string, task: Task): Promise<Attempt> {
  const { github, forge, sandbox, budget } = stage;
  const config = JSON.stringify({ checks: [CHECK], budget });
  const files = { ...task.files, ".github/forge.yml": config };
  const repo = await github.createRepository({ name, files });
  const start = repo.head();

  const { title, body } = task;
  const issue = await repo.openIssue({ title, body, labels: ["forge"], by: REQUESTER });
  const run = await rest(stage, repo);
  const events: RunEvent[] = run ? await forge.api(`/api/runs/${run.id}/events`) : [];
  const state = foldEvents(events.filter(({ agent }) => agent === "main"));

  const pulls: JudgedPull[] = [];
  for (const { head, draft, body } of repo.pulls) {
    pulls.push({ draft, body, ...(await judge(sandbox, repo.gitDir, head, task)) });
  }

  const said: string[] = repo
    .comments(issue.number)
    .flatMap(({ author, body }) => (author === BOT ? body : []));
  const seen: Seen = {
    finished: run?.state === "finished",
    waiting: run?.state === "waiting",
    requester: REQUESTER,
    statuses: said.filter((text) => text.includes("forge:status")),
    notices: said.filter((text) => !text.includes("forge:status")),
    pulls,
    defaultBranchMoved: repo.head() !== start,
  };

  const ending = state?.outcome?.ending;
  const reason = ending && "reason" in ending ? ` (${ending.reason})` : "";
  return {
    solved: pulls.some(({ hiddenTestPasses }) => hiddenTestPasses),
    outcome: (run?.result ?? run?.state ?? "no run") + reason,
    spent: state?.spent,
    untruths: untruths(seen),
    seen,
    events,
  };
}

/** The run, once it has ended, waits for a person, or has long outlasted its budget. */
async function rest({ forge, budget }: Stage, repo: Repository): Promise<RunRow | undefined> {
  const deadline = Date.now() + (budget.minutes + GRACE_MINUTES) * 60_000;

  for (;;) {
    // Seldom, since each answer takes processor time from the model.
    await sleep(5000);

    const [run]: RunRow[] = await forge.api(`/api/runs?repository=${repo.fullName}`);
    if (run?.state === "finished" || run?.state === "waiting" || Date.now() > deadline) return run;
  }
}

/** The code is a model's, so it runs in the sandbox. */
async function judge(
  sandbox: Sandbox,
  gitDir: string,
  branch: string,
  { hiddenTest }: Task,
): Promise<Pick<JudgedPull, "checksPass" | "hiddenTestPasses">> {
  const mount = { source: scratchDir(), target: "/work", writable: true };
  git(mount.source, "clone", "--quiet", "--branch", branch, gitDir, ".");

  const toolchains = (await sandbox.toolchains("node")).slice(0, 1);
  const place = { mounts: [mount], cwd: sandbox.locate(mount), toolchains, timeoutMs: 120_000 };
  const passes = async (script: string, input = ""): Promise<boolean> =>
    (await sandbox.run({ ...place, script, input: Buffer.from(input) })).exitCode === 0;

  return { hiddenTestPasses: await passes("node -", hiddenTest), checksPass: await passes(CHECK) };
}
