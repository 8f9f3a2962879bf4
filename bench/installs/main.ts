// Set-up, through the sandbox and its proxy, against the same commands run bare. Both start with
// empty caches, and download from the machine's own registries, which must need no login.
//   npm run bench -- installs [--rounds 3] [NAME or PATH_TO_CLONE...]
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { execa } from "execa";
import { discoverRegistries } from "../../src/ecosystems/registries.js";
import { parseRepositoryConfig } from "../../src/project/config.js";
import { createSandbox } from "../../src/project/machine.js";
import { findProject } from "../../src/project/project.js";
import { setUp } from "../../src/project/set-up.js";
import { chooseToolchains } from "../../src/project/toolchains.js";
import { removeDirectory } from "../../src/workspace/disk.js";
import { createWorkspaces } from "../../src/workspace/open.js";
import { createRepository, git, writeFiles } from "../../test/support/git.js";
import { wholeNumber } from "../support/options.js";
import { ms, type Result, report } from "../support/results.js";
import { scratchDir } from "../support/scratch.js";
import { median, timeOf } from "../support/statistics.js";
import { PROJECTS, type SmallProject } from "./projects.js";

const MOST_TIMES_BARE = 1.5;
const LOCKFILES = ["*lock*", "go.sum", "go.mod"];

/** How the machine reaches its registries. Its caches are left out. */
const NETWORK_VARIABLE = /_proxy$|cert|ca_?(?:bundle|info)/i;

const { values, positionals } = parseArgs({
  options: { rounds: { type: "string", default: "3" } },
  allowPositionals: true,
});
const rounds = wholeNumber("--rounds", values.rounds, 1);

const unknown = positionals.find((name) => !Object.hasOwn(PROJECTS, name) && !existsSync(name));
if (unknown) {
  console.error(
    `There is no project "${unknown}". There are: ${Object.keys(PROJECTS).join(", ")}.`,
  );
  process.exit(2);
}

const scratch = scratchDir();
const registries = await discoverRegistries(process.env, []);
const toolchainFolders = process.env.FORGE_TOOLCHAINS?.split(",");
const sandbox = await createSandbox({ kind: "bubblewrap", registries, toolchainFolders });
const workspaces = createWorkspaces({ dataDir: join(scratch, "data"), sandbox });

/** Runs the commands in a new clone of `origin`, with an empty home. */
async function runBare(
  origin: string,
  commands: readonly string[],
  programs: readonly string[] = [],
): Promise<{ time: number; dir: string; cwd: string }> {
  const dir = join(scratch, randomUUID());
  const [cwd, home] = [join(dir, "work"), join(dir, "home")];
  git(scratch, "clone", "-q", origin, cwd);
  writeFiles(home, { ".profile": "", ...sandbox.homeFiles });

  const own = [...sandbox.homeLayout.programs, ".local/bin"].map((it) => join(home, it));
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([it]) => NETWORK_VARIABLE.test(it))),
    ...registries.env,
    ...sandbox.homeLayout.env(home),
    HOME: home,
    // As root, Yarn 1 would share a cache below /usr/local.
    XDG_CACHE_HOME: join(home, ".cache"),
    PATH: [...own, ...programs, process.env.PATH].join(":"),
    RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
    CI: "true",
    // As in the sandbox. These would make the bare side slower.
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  };

  const time = await timeOf(async () => {
    for (const command of commands) {
      await execa("bash", ["-c", command], { cwd, env, extendEnv: false, stdin: "ignore" });
    }
  });
  return { time, dir, cwd };
}

async function createOrigin(name: string, { files, lock }: SmallProject): Promise<string> {
  const origin = join(scratch, name);
  createRepository(origin, files);
  if (!lock) return origin;

  const { cwd } = await runBare(origin, [lock]);
  const written = git(cwd, "ls-files", "--cached", "--others", ...LOCKFILES).split("\n");
  git(cwd, "add", ...written.filter((path) => !path.includes("/")));
  git(cwd, "commit", "-qm", "Lock the dependencies");
  return cwd;
}

async function compare(name: string): Promise<Result> {
  const small = PROJECTS[name];
  const origin = small ? await createOrigin(name, small) : resolve(name);
  const identity = { name: "Forge", email: "forge@example.invalid" };
  const workspace = await workspaces.open({ repositoryKey: name, runId: name, identity });
  const commit = await workspace.fetch({ url: origin }, "HEAD");
  const parsed = parseRepositoryConfig(small?.setup && `setup: ${small.setup}`);
  if (!commit || !parsed.ok) throw new Error("The project could not be read.");

  const { config } = parsed;
  const project = await findProject(workspace.history, commit, config);
  const choice = await chooseToolchains(workspace, project.needs, config);
  if (!choice.ok) throw new Error(choice.problem);

  const programs = choice.toolchains.flatMap(({ root }) => (root ? join(root, "bin") : []));
  const { signal } = new AbortController();
  const context = { workspace, project, config, signal, redact: (text: string) => text };
  const times = { forge: [] as number[], bare: [] as number[] };

  async function forge(): Promise<void> {
    const began = performance.now();
    const result = await setUp(context, commit ?? "");
    times.forge.push(performance.now() - began);

    if (!result.ok) throw new Error(`${result.detail}\n${result.log?.output}`);
    await result.pristine.dispose();
  }

  async function bare(): Promise<void> {
    const { time, dir } = await runBare(origin, project.setup, programs);
    times.bare.push(time);
    await removeDirectory(dir);
  }

  for (let round = 0; round < rounds; round++) {
    for (const side of round % 2 === 0 ? [forge, bare] : [bare, forge]) await side();
  }
  await workspace.dispose();
  console.log(
    `${name}: Forge ${times.forge.map(ms).join("; ")}, bare ${times.bare.map(ms).join("; ")}`,
  );

  const [own, baseline] = [median(times.forge), median(times.bare)];
  return {
    measure: `Set-up: ${basename(name)}`,
    forge: `${ms(own)} (${(own / baseline).toFixed(2)} times)`,
    baseline: `${ms(baseline)}: bare`,
    target: `at most ${MOST_TIMES_BARE} times`,
    met: own <= MOST_TIMES_BARE * baseline,
  };
}

const results: Result[] = [];
for (const name of positionals.length > 0 ? positionals : Object.keys(PROJECTS)) {
  results.push(
    await compare(name).catch((error): Result => {
      console.error(`${name}: ${error}`);
      return { measure: `Set-up: ${basename(name)}`, forge: "broke off", met: false };
    }),
  );
}

// Go's module cache is read-only, which the removal at exit cannot cope with.
await removeDirectory(scratch);
report(results);
