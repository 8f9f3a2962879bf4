import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { resultWords, roleWords } from "../app/report/proof-words.js";
import {
  type Verification,
  verificationCheck,
  verificationMarkdown,
  verificationStanding,
  verificationText,
} from "../app/report/verification.js";
import type { RepositoryConfig } from "../config/repository.js";
import { StopRequest, UserError } from "../domain/errors.js";
import { DEFAULT_IDENTITY } from "../engine/local-run.js";
import { requireGit } from "../project/machine.js";
import { verifyAnyonesChange } from "../proof/anyones-change.js";
import { type PartsRequest, prepareParts, type Verifier } from "../proof/parts.js";
import { stopSignal } from "../server/stop-signal.js";
import { redactedJson } from "../text/redact.js";
import { stripAnsi } from "../text/truncate.js";
import { duration, paragraphs, shortSha } from "../text/words.js";
import { describeLocalRepository } from "../workspace/local.js";
import { findRange, type Range } from "../workspace/local-range.js";
import { createWorkspaces } from "../workspace/open.js";
import { RemoteError } from "../workspace/remote.js";
import type { Workspace } from "../workspace/workspace.js";
import { configAt } from "./local/input.js";
import { localCache, prepareLocalMachine, readLocalSettings } from "./local/parts.js";

export interface VerifyOptions {
  repo: string;
  base: string;
  head: string;
  json?: boolean;
  markdown?: boolean;
  hunks?: boolean;
}

const UNCOMMITTED = "There are uncommitted changes. Forge judges commits, and does not see them.";

/** `forge verify`. Returns the exit code. */
export async function verifyLocally(options: VerifyOptions): Promise<number> {
  await requireGit();
  const repository = await describeLocalRepository(options.repo);
  const range = await findRange(repository, options);
  const settings = readLocalSettings(undefined);
  const { redact } = settings;

  const { sandbox, scratch } = await prepareLocalMachine(settings);
  const workspace = await createWorkspaces({ dataDir: scratch, sandbox }).open({
    repositoryKey: "local",
    runId: randomUUID(),
    identity: DEFAULT_IDENTITY,
    cache: localCache(settings, repository.root),
  });

  try {
    const signal = stopSignal();
    say(`Verifying ${shortSha(range.head)} against ${shortSha(range.base)}`);
    if (repository.dirty) say(UNCOMMITTED);

    await fetchRange(workspace, repository.root, range);
    const config = await configFor(workspace, range, options);
    const verification = await judge({ workspace, config, redact, signal }, range).catch(stopped);

    const { dirty } = repository;
    console.log(report(verification, { ...range, dirty }, options, redact));
    return verificationStanding(verification) === "success" ? 0 : 1;
  } finally {
    await workspace.dispose();
    await rm(scratch, { recursive: true, force: true });
  }
}

async function fetchRange(workspace: Workspace, root: string, range: Range): Promise<void> {
  try {
    for (const commit of [range.head, range.target]) {
      if (await workspace.ensureCommit({ url: root }, commit)) continue;
      throw new UserError(`${root} lacks a part of ${shortSha(commit)}. Run "git fsck" there.`);
    }
  } catch (error) {
    throw error instanceof RemoteError ? new UserError(error.message) : error;
  }
}

/** From the base's tip, so that a change cannot get laxer settings by starting from an old commit. */
async function configFor(
  { history }: Workspace,
  { target }: Range,
  { hunks }: VerifyOptions,
): Promise<RepositoryConfig> {
  const config = await configAt(history, target);
  return hunks ? { ...config, proof: { ...config.proof, hunks } } : config;
}

async function judge(
  context: Omit<PartsRequest, "commit">,
  { base, head }: Range,
): Promise<Verification> {
  const ready = await prepareParts({
    ...context,
    commit: base,
    trusted: true,
    async onStart(commands) {
      if (commands.length > 0) say(`Setting up: ${commands.join("; ")}`);
    },
  });
  if (!ready.ok) return ready;

  const evidence = await verifyAnyonesChange({ base, head }, withProgress(ready.parts));
  return { ok: true, evidence };
}

function withProgress(parts: Verifier): Verifier {
  const { build, checks } = parts.project;
  if (checks.length > 0) say(`Running the checks: ${[...build, ...checks].join("; ")}`);

  return {
    ...parts,
    async onCheck(_role, pending) {
      const result = await pending;
      const { command, durationMs } = result.after;
      say(`  ${command}${roleWords(result)}: ${resultWords(result)}, ${duration(durationMs)}`);

      if (result.role === "check" && command === checks.at(-1)) say("Comparing with the base");
    },
  };
}

function stopped(error: unknown): Verification {
  if (error instanceof StopRequest) return { ok: false, detail: error.message };
  throw error;
}

function report(
  verification: Verification,
  { base, head, dirty }: Range & { dirty: boolean },
  { json, markdown }: VerifyOptions,
  redact: (text: string) => string,
): string {
  if (markdown) return redact(paragraphs(verificationMarkdown(verification), dirty && UNCOMMITTED));
  if (!json) return redact(`\n${paragraphs(verificationText(verification), dirty && UNCOMMITTED)}`);

  const { conclusion, title } = verificationCheck(verification);
  const { ok: _, ...found } = verification;
  const verified = conclusion === "success";

  return redactedJson(
    { verified, conclusion, summary: title, base, head, uncommitted: dirty, ...found },
    redact,
  );
}

/** Progress goes to stderr, so that stdout holds the report alone. */
function say(line: string): void {
  console.error(stripAnsi(line));
}
