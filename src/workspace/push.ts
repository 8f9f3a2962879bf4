import { launchCommand } from "../sandbox/launcher.js";
import { commandLine } from "../sandbox/process.js";
import { objectId, type Repository, tryGit } from "./host-git.js";
import {
  addressOf,
  messageLines,
  NO_ACCESS,
  remoteEnvironment,
  TRANSFER_DEADLINE_MS,
} from "./remote.js";
import type { PushOptions, PushResult, Remote } from "./workspace.js";

type Reason = Extract<PushResult, { ok: false }>["reason"];

const MAX_DETAIL_LENGTH = 4000;
const MAX_PORCELAIN_BYTES = 2 ** 20;

const BEHIND = /^\[rejected\] \((non-fast-forward|fetch first|stale info)\)/;
const LOST_RACE = /but expected [0-9a-f]{40}|reference already exists|incorrect old value/;
const WORKFLOWS = /refusing to allow .{1,60} to create or update workflow/;
const WORKFLOWS_UNCHECKED = /Unable to determine if workflow can be/;
const SERVER_TROUBLE = /Internal Server Error|unpacker error|^\[remote failure/;

export async function push(
  repository: Repository,
  remote: Remote,
  commit: string,
  branch: string,
  { expected, signal }: PushOptions = {},
): Promise<PushResult> {
  // A lease alone would also let the push take commits away.
  if (expected) {
    const args = ["merge-base", "--is-ancestor", objectId(expected), objectId(commit)];
    const { exitCode } = await tryGit(repository, args);
    if (exitCode !== 0) return { ok: false, reason: "moved", detail: "" };
  }

  const ref = `refs/heads/${branch}`;
  const lease = `--force-with-lease=${ref}:${expected ?? ""}`;
  const address = addressOf(remote);

  // On a kept connection that breaks, curl would send the push again without Forge's knowing.
  const once = remote.token ? ["-c", `http.${address}.extraheader=Connection: close`] : [];
  const args = [...once, "push", "--porcelain", lease, address, `${objectId(commit)}:${ref}`];

  // As a process group, since git's helper would finish the push if git alone were ended.
  const result = await launchCommand(
    {
      argv: commandLine({ script: 'exec git "$@"', args }),
      cwd: repository.dir,
      env: { ...remoteEnvironment(remote), ...repository.env, GIT_DIR: repository.dir },
    },
    { timeoutMs: TRANSFER_DEADLINE_MS, stdoutLimit: MAX_PORCELAIN_BYTES, signal },
  );
  if (result.exitCode === 0) return { ok: true };

  signal?.throwIfAborted();
  if (result.ending === "timed_out")
    return { ok: false, reason: "unreachable", detail: "timed out" };

  // Porcelain output gives a refused ref as "!", the refspec and a verdict, parted by tabs.
  const verdict = /^!\t[^\t]*\t(.*)$/m.exec(result.stdout.toString())?.[1];
  const detail = messageLines(remote, `${verdict ?? ""}\n${result.output}`)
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
  if (WORKFLOWS_UNCHECKED.test(detail)) return "workflows_unchecked";
  if (SERVER_TROUBLE.test(detail)) return "unreachable";
  return /\(permission denied\)/.test(detail) ? "denied" : "rules";
}
