import { execa } from "execa";
import { withCheckout } from "../model/git.js";

const exitMessage = (exitCode) => `Process completed with exit code ${exitCode}.`;

/** The log that Actions writes for a job with one script step. */
export function actionsLog({ command, output, exitCode = 1 }) {
  const lines = [
    "Current runner version: '2.330.0'",
    "##[group]Run actions/checkout@v4",
    "with:",
    "  token: ***",
    "##[endgroup]",
    `##[group]Run ${command.split("\n")[0]}`,
    ...command.split("\n").map((line) => `\u001b[36;1m${line}\u001b[0m`),
    "shell: /usr/bin/bash -e {0}",
    "##[endgroup]",
    ...output.split("\n"),
    ...(exitCode === 0 ? [] : [`##[error]${exitMessage(exitCode)}`]),
    "Post job cleanup.",
    "[command]/usr/bin/git config --local --name-only --get-regexp core\\.sshCommand",
    "Cleaning up orphan processes",
  ];

  const time = new Date().toISOString().replace("Z", "0000Z");
  return `\uFEFF${lines.map((line) => `${time} ${line}\n`).join("")}`;
}

function endGroup(pid) {
  try {
    process.kill(-pid, "SIGKILL");
  } catch (error) {
    // Nothing of the job is left. macOS says EPERM for a group of finished processes.
    if (!["ESRCH", "EPERM"].includes(error.code)) throw error;
  }
}

async function runScript(command, cwd, env, signal) {
  signal.throwIfAborted();
  const child = execa("bash", ["-e", "-c", `exec 2>&1\n${command}`], {
    cwd,
    env: { PATH: process.env.PATH, HOME: cwd, CI: "true", GITHUB_ACTIONS: "true", ...env },
    extendEnv: false,
    stdin: "ignore",
    detached: true,
    reject: false,
  });

  const end = () => endGroup(child.pid);
  child.once("exit", end);
  signal.addEventListener("abort", end);
  const { stdout, exitCode = 137 } = await child;
  signal.removeEventListener("abort", end);
  return { output: stdout, exitCode };
}

/** Runs the command for real, with no sandbox, in a clean checkout of the commit. */
export async function runJob(repo, { sha, command, env }) {
  const { output, exitCode } = await withCheckout(repo, sha, (cwd) =>
    runScript(command, cwd, { GITHUB_SHA: sha, ...env }, repo.hub.closing.signal),
  );

  const log = actionsLog({ command, output, exitCode });
  if (exitCode === 0) return { conclusion: "success", log };

  const annotation = {
    path: ".github",
    start_line: 1,
    end_line: 1,
    message: exitMessage(exitCode),
  };
  return { conclusion: "failure", log, annotations: [annotation] };
}
