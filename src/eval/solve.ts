// The agent's turn at one task, on a mirror that ends at the parent commit.
import { randomUUID } from "node:crypto";
import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { localTask } from "../app/intake/issue.js";
import type { RepositoryConfig } from "../config/repository.js";
import type { Memory } from "../domain/memory-port.js";
import { needsPatch, type Outcome, type ReviewRequest } from "../domain/outcome.js";
import { DEFAULT_IDENTITY, type LocalRun, type Reply, runToTheEnd } from "../engine/local-run.js";
import { patchSince } from "../engine/session/patch.js";
import { createMapper } from "../repomap/mapper.js";
import type { Sandbox } from "../sandbox/sandbox.js";
import { removeDirectory } from "../workspace/disk.js";
import { createWorkspaces, type WorkspaceRequest } from "../workspace/open.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Candidate } from "./history.js";

/** Where an evaluation works. */
export interface Testbed extends Pick<LocalRun, "redact" | "signal"> {
  /** The repository whose history is used. */
  root: string;
  scratch: string;
  sandbox: Sandbox;
  cache: NonNullable<WorkspaceRequest["cache"]>;
}

export interface SolveRequest extends Pick<LocalRun, "model" | "mcpServers" | "log" | "onEvent"> {
  candidate: Candidate;
  config: RepositoryConfig;
  memory: Memory | undefined;
}

export interface Solution {
  outcome: Outcome;
  /** The objects of Forge's commits, and their diff. */
  work?: { head: string; pack: Buffer; diff: string };
  /** Changes that Forge would not have published. */
  leftOver?: string;
}

const NOBODY = "Nobody is here to answer or review. Use your own judgement, and finish the task.";

/**
 * The judge and the agent both set up the task's parent, so they share what that installs. No other
 * task does: a later commit's set-up could have left its code there.
 */
export function cacheOfTask({ cache }: Testbed, { parent }: Candidate): Testbed["cache"] {
  return { dir: cache.dir, owner: `${cache.owner}@${parent}` };
}

/** Runs with one `dataDir` share a mirror. */
export function openWorkspace(
  sandbox: Sandbox,
  dataDir: string,
  cache?: Testbed["cache"],
): Promise<Workspace> {
  const request = { repositoryKey: "local", runId: randomUUID(), identity: DEFAULT_IDENTITY };
  return createWorkspaces({ dataDir, sandbox }).open({ ...request, cache });
}

/** Shares no mirror or map with the judge or with a later commit's task. */
export async function solve(testbed: Testbed, request: SolveRequest): Promise<Solution> {
  const { candidate, config, ...parts } = request;
  const { parent } = candidate;
  const dataDir = await mkdtemp(join(testbed.scratch, "task-"));

  try {
    const workspace = await openWorkspace(
      testbed.sandbox,
      dataDir,
      cacheOfTask(testbed, candidate),
    );
    await fetchOnlyThePast(workspace, testbed.root, candidate);

    const { outcome, recorder } = await runToTheEnd({
      ...parts,
      runId: randomUUID(),
      task: localTask(candidate.text),
      commit: parent,
      config: { ...config, approval: "none" },
      workspace,
      mapper: createMapper(),
      ask: async (asked) => replyTo(asked),
      redact: testbed.redact,
      signal: testbed.signal,
    });
    testbed.signal.throwIfAborted();

    const { history } = workspace;
    const head = outcome.work?.head;
    return {
      outcome,
      ...(head && {
        work: {
          head,
          pack: await history.exportPack(head, [parent]),
          diff: await history.diff(parent, head, { binary: true }),
        },
      }),
      ...(needsPatch(outcome) && {
        leftOver: await patchSince({ recorder, workspace }, outcome, head ?? parent),
      }),
    };
  } finally {
    await removeDirectory(dataDir);
  }
}

async function fetchOnlyThePast(
  workspace: Workspace,
  root: string,
  { parent, commit }: Candidate,
): Promise<void> {
  if (!(await workspace.ensureCommit({ url: root }, parent))) {
    throw new Error(`${root} no longer has the commit ${parent}.`);
  }

  // Where a fetch by id is refused, the mirror falls back to whole branches.
  const leaked = await workspace.history.treeOf(commit).catch(() => undefined);
  if (leaked) throw new Error(`Fetching ${parent} brought later commits with it.`);
}

/** An approval would waive lessons, so only a finished run gets one. */
function replyTo({ stage, final }: ReviewRequest): Reply {
  if (final) return { kind: "approve", text: "" };
  return { kind: stage === "question" ? "answer" : "instruction", text: NOBODY };
}
