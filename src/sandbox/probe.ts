import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { UserError } from "../domain/errors.js";
import type { Bubblewrap } from "./bubblewrap.js";
import { operatorPath } from "./environment.js";
import { StartError } from "./process.js";
import type { Sandbox } from "./sandbox.js";

const PROBE_TIMEOUT_MS = 60_000;
const SETUID_BIT = 0o4000;

const OPT_OUT = "set FORGE_SANDBOX=none to run repositories' code unconfined";

const APPARMOR_ADVICE =
  "AppArmor restricts user namespaces, as on Ubuntu 24.04: install apparmor-profiles, copy " +
  "/usr/share/apparmor/extra-profiles/bwrap-userns-restrict to /etc/apparmor.d/ and load it " +
  "with apparmor_parser -r";

/** What a failed start prints, and what to do about it. The first match wins. */
const ADVICE: readonly (readonly [RegExp, string])[] = [
  [/RTM_NEW(ADDR|LINK)|setting up [ug]id map/, APPARMOR_ADVICE],
  [
    /mount proc|\/proc\/sys\/user\/max_user_namespaces: /,
    "/proc is masked: in Docker, add systempaths=unconfined to security_opt, as compose.yaml does",
  ],
  [
    /create (a )?new namespace|Creating new namespace|pivot_root/,
    "user namespaces are not allowed: in Docker, add seccomp=unconfined to security_opt, as " +
      "compose.yaml does; on a host, set the sysctl user.max_user_namespaces above 0 (and " +
      "kernel.unprivileged_userns_clone=1 where it exists)",
  ],
  [
    /make \/ (r?slave|private)/,
    "mounts are denied: in Docker, add apparmor=unconfined to security_opt, as compose.yaml does",
  ],
  [/execvp \S*prlimit/, "prlimit is missing: install util-linux"],
  [/prlimit: failed to set/, "Forge's hard resource limits are too low: raise them (ulimit -Ha)"],
  [/\/bin\/bash/, "bash is missing: install it"],
  [/\bnode: /, "Forge's Node does not run inside: use one from nodejs.org, nvm or under /usr"],
];

export async function findBubblewrap(): Promise<Bubblewrap> {
  if (process.platform !== "linux") {
    throw new UserError(`The sandbox needs Linux: run Forge in Docker, or ${OPT_OUT}.`);
  }

  const path = operatorPath(process.env)
    .map((directory) => join(directory, "bwrap"))
    .find((candidate) => existsSync(candidate));

  if (path === undefined) {
    throw new UserError(
      "The sandbox needs bubblewrap, and bwrap is not on PATH: install it " +
        `(apt install bubblewrap, or dnf install bubblewrap), or ${OPT_OUT}.`,
    );
  }

  const help = await execa(path, ["--help"], {
    extendEnv: false,
    reject: false,
    timeout: PROBE_TIMEOUT_MS,
  });
  // A setuid build lists these options, and then refuses them.
  const isSetuid = (statSync(path).mode & SETUID_BIT) !== 0;
  const has = (option: string): boolean => !isSetuid && String(help.stdout).includes(option);

  return { path, canDisableUserns: has("--disable-userns"), canSizeTmpfs: has("--size") };
}

/** Runs a real command, and throws one line with the cause and the fix if that fails. */
export async function probe(sandbox: Sandbox): Promise<void> {
  const failure = await tryCommand(sandbox);
  if (failure === undefined) return;

  const said = failure.replace(/\s+/g, " ").trim().slice(0, 300);
  throw new UserError(`The sandbox cannot start, because ${adviceFor(failure)}. (${said})`);
}

async function tryCommand(sandbox: Sandbox): Promise<string | undefined> {
  try {
    const request = { script: "node --version", mounts: [], cwd: "/", timeoutMs: PROBE_TIMEOUT_MS };
    const result = await sandbox.run(request);

    return result.exitCode === 0 ? undefined : result.output || result.ending;
  } catch (error) {
    if (error instanceof StartError) return error.reason;
    throw error;
  }
}

function adviceFor(failure: string): string {
  const known = ADVICE.find(([pattern]) => pattern.test(failure));
  return known?.[1] ?? `of the error that follows: mend that, or ${OPT_OUT}`;
}
