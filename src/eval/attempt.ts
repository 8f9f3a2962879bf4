// The agent's turn at one task, on a mirror that ends at the parent commit.
import { randomUUID } from "node:crypto";
import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import type { RepositoryConfig } from "../config/repository.js";
import type { Memory } from "../core/memory-port.js";
import { needsPatch, type Outcome, type ReviewRequest } from "../core/outcome.js";
import { localTask } from "../intake/issue.js";
import { createMapper } from "../repomap/mapper.js";
import { DEFAULT_IDENTITY, type LocalRun, type Reply, runToTheEnd } from "../run/local-run.js";
import { patchSince } from "../run/patch.js";
import type { Sandbox } from "../sandbox/sandbox.js";
import { removeDirectory } from "../workspace/disk.js";
import { createWorkspaces } from "../workspace/open.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Candidate } from "./history.js";

/** Where an evaluation works. */
export interface Place extends Pick<LocalRun, "redact" | "signal"> {
  /** The repository whose history is used. */
  root: string;
  scratch: string;
  sandbox: Sandbox;
}

export interface AttemptRequest extends Pick<LocalRun, "model" | "mcpServers" | "log" | "onEvent"> {
  candidate: Candidate;
  config: RepositoryConfig;
  memory: Memory | undefined;
}

export interface Attempt {
  outcome: Outcome;
  /** The objects of Forge's commits, and their diff. */
  work?: { head: string; pack: Buffer; diff: string };
  /** Changes that Forge would not have published. */
  leftOver?: string;
}

const NOBODY = "Nobody is here to answer or review. Use your own judgement, and finish the task.";

/** Runs with one `dataDir` share a mirror and a dependency cache. */
export function openWorkspace(sandbox: Sandbox, dataDir: string): Promise<Workspace> {
  const request = { repositoryKey: "local", runId: randomUUID(), identity: DEFAULT_IDENTITY };
  return createWorkspaces({ dataDir, sandbox }).open(request);
}

/** Shares no mirror, dependency cache or map with the judge or with a later commit's task. */
export async function attempt(place: Place, request: AttemptRequest): Promise<Attempt> {
  const { candidate, config, ...parts } = request;
  const { parent } = candidate;
  const dataDir = await mkdtemp(join(place.scratch, "task-"));

  try {
    const workspace = await openWorkspace(place.sandbox, dataDir);
    await fetchOnlyThePast(workspace, place.root, candidate);

    const { outcome, recorder } = await runToTheEnd({
      ...parts,
      runId: randomUUID(),
      task: localTask(candidate.text),
      commit: parent,
      config: { ...config, approval: "none" },
      workspace,
      mapper: createMapper(),
      ask: async (asked) => replyTo(asked),
      redact: place.redact,
      signal: place.signal,
    });
    place.signal.throwIfAborted();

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
