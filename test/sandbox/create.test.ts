import { execFileSync } from "node:child_process";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { UserError } from "../../src/domain/errors.js";
import { createSandbox } from "../../src/project/machine.js";
import { sandboxTest, testNeeding } from "../support/machine.js";
import { tempDir } from "../support/temp.js";
import { openSandbox } from "./fixtures.js";

const linuxTest = testNeeding("Linux", process.platform === "linux");

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

function installBwrap(script) {
  const dir = tempDir();
  writeFileSync(join(dir, "bwrap"), `#!/bin/bash\n${script}\n`, { mode: 0o755 });
  vi.stubEnv("PATH", dir);
}

async function refusal(options = {}) {
  const error = await createSandbox({ kind: "bubblewrap", ...options }).catch((caught) => caught);

  expect(error).toBeInstanceOf(UserError);
  expect(error.message).not.toContain("\n");
  return error.message;
}

test("off Linux, the refusal offers Docker or no sandbox", async () => {
  vi.spyOn(process, "platform", "get").mockReturnValue("darwin");

  expect(await refusal()).toMatch(/needs Linux.*Docker.*FORGE_SANDBOX=none/);
});

linuxTest("without bubblewrap, the refusal says how to install it", async () => {
  vi.stubEnv("PATH", tempDir());

  expect(await refusal()).toContain("apt install bubblewrap");
});

for (const [said, fix] of [
  ["No permissions to create a new namespace", "seccomp=unconfined"],
  ["No permissions to create new namespace", "seccomp=unconfined"],
  ["Creating new namespace failed: Operation not permitted", "seccomp=unconfined"],
  ["Failed to make / slave: Permission denied", "apparmor=unconfined"],
  ["Can't mount proc on /newroot/proc: Operation not permitted", "systempaths=unconfined"],
  ["loopback: Failed RTM_NEWADDR: Operation not permitted", "apparmor_parser -r"],
  ["setting up uid map: Permission denied", "apparmor_parser -r"],
  ["execvp /usr/bin/prlimit: No such file or directory", "util-linux"],
  ["Something new", "FORGE_SANDBOX=none"],
]) {
  linuxTest(`"${said}" is answered with ${fix}`, async () => {
    installBwrap(`echo "bwrap: ${said}" >&2; echo "second line" >&2; exit 1`);
    const message = await refusal();

    expect(message).toContain(fix);
    expect(message).toContain(said);
  });
}

sandboxTest("a bubblewrap without --disable-userns and --size still works", async () => {
  const real = execFileSync("bash", ["-c", "command -v bwrap"]).toString().trim();
  installBwrap(`
    for argument; do
      case $argument in
        --help) echo "usage: bwrap --tmpfs DEST"; exit ;;
        --disable-userns | --size) echo "bwrap: Unknown option $argument" >&2; exit 1 ;;
      esac
    done
    exec ${real} "$@"`);
  const { run } = await openSandbox("bubblewrap");

  expect((await run("pwd")).output).toBe("/workspace\n");
});

sandboxTest("a private path that commands would see is refused by name", async () => {
  const dir = tempDir();
  symlinkSync("/usr/share", join(dir, "link"));

  for (const path of ["/usr/src/app/.env", join(dir, "link/forge/data")]) {
    expect(await refusal({ privatePaths: [dir, path] })).toContain(`could read ${path}`);
  }

  const privatePaths = [join(dir, "data"), "/usr-data"];
  expect((await createSandbox({ kind: "bubblewrap", privatePaths })).kind).toBe("bubblewrap");
});
