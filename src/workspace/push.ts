import { objectId, type Repository, tryGit } from "./host-git.js";
import { addressOf, messageLines, remoteEnvironment, TRANSFER_DEADLINE_MS } from "./remote.js";
import type { PushResult, Remote } from "./workspace.js";

type Reason = Extract<PushResult, { ok: false }>["reason"];

const MAX_DETAIL_LENGTH = 4000;

const BEHIND = /^\[rejected\] \((non-fast-forward|fetch first)\)/;
const LOST_RACE = /but expected [0-9a-f]{40}|reference already exists|incorrect old value/;
const WORKFLOWS = /refusing to allow .{1,60} to create or update workflow/;
const SERVER_TROUBLE =
  /Unable to determine if workflow can be|Internal Server Error|unpacker error|^\[remote failure/;
const NO_ACCESS =
  /returned error: 40[134]|Authentication failed|could not read Username|repository '.{1,500}' not found|permission denied/i;

export async function push(
  repository: Repository,
  remote: Remote,
  commit: string,
  branch: string,
): Promise<PushResult> {
  const refspec = `${objectId(commit)}:refs/heads/${branch}`;
  const result = await tryGit(repository, ["push", "--porcelain", addressOf(remote), refspec], {
    env: remoteEnvironment(remote),
    timeoutMs: TRANSFER_DEADLINE_MS,
  });
  if (result.exitCode === 0) return { ok: true };

  // Porcelain output gives a refused ref as "!", the refspec and a verdict, parted by tabs.
  const verdict = /^!\t[^\t]*\t(.*)$/m.exec(result.stdout.toString())?.[1];
  const detail = messageLines(remote, `${verdict ?? ""}\n${result.stderr}`)
    .filter((line) => !line.startsWith("failed to push some refs"))
    .join("\n");

  return {
    ok: false,
    reason: classify(verdict !== undefined, detail),
    detail: detail.slice(0, MAX_DETAIL_LENGTH),
  };
}

function classify(hasVerdict: boolean, detail: string): Reason {
  if (!hasVerdict) return NO_ACCESS.test(detail) ? "denied" : "unreachable";
  if (BEHIND.test(detail) || LOST_RACE.test(detail)) return "moved";
  if (WORKFLOWS.test(detail)) return "workflows";
  if (SERVER_TROUBLE.test(detail)) return "unreachable";
  return /\(permission denied\)/.test(detail) ? "denied" : "rules";
}
