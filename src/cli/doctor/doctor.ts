import { resolve } from "node:path";
import { loadEnvironment } from "../../config/dotenv.js";
import { type Environment, secretsIn } from "../../config/environment.js";
import { messageOf } from "../../domain/errors.js";
import { abortOnSignal } from "../../server/stop-signal.js";
import { createRedactor } from "../../text/redact.js";
import { fail, skip } from "./check.js";
import { examineMachine } from "./machine.js";
import { type Output, openReport } from "./report.js";

const PATIENCE_SECONDS = 180;

export interface DoctorOptions {
  repo?: string;
  json?: boolean;
  /** In seconds. */
  patience?: number;
}

interface Surroundings {
  cwd: string;
  env: Environment;
  output: Output;
}

/**
 * `forge doctor`. Returns the exit code. With a repository it reads no `.env`, since the working
 * directory may be that repository, whose file could turn the sandbox off.
 */
export async function doctor(
  { repo, json = false, patience = PATIENCE_SECONDS }: DoctorOptions,
  { cwd, env: realEnv, output }: Surroundings,
): Promise<number> {
  const envFile = repo === undefined ? resolve(cwd, ".env") : undefined;
  const { env, problem } = readSettings(envFile, realEnv);
  const redactor = createRedactor(secretsIn(env));
  const { redact } = redactor;

  const stop = new AbortController();
  const { signal } = stop;
  const { examine, finish } = openReport(output, { json, redact, signal });

  if (problem !== undefined) {
    await examine("Settings", () => fail(problem));
    finish(undefined);
    return 1;
  }

  const secretFiles = [envFile, env.PRIVATE_KEY_PATH].flatMap((it) => (it ? resolve(cwd, it) : []));
  const { dataDir, sandbox } = await examineMachine(examine, env, secretFiles);
  let config: string | undefined;

  if (repo === undefined) {
    const { examineService } = await import("./service.js");
    await examineService(examine, env, dataDir, redactor);
  } else if (dataDir && sandbox) {
    const { examineRepository } = await import("./repository.js");
    const visit = { examine, redact, signal, patienceMs: patience * 1000 };
    config = await interruptibly(stop, () =>
      examineRepository(visit, resolve(cwd, repo), { dataDir, sandbox }),
    );
  } else {
    await examine("Repository", () => skip("Needs the sandbox."));
  }

  return !signal.aborted && finish(config) ? 0 : 1;
}

function readSettings(
  file: string | undefined,
  realEnv: Environment,
): { env: Environment; problem?: string } {
  try {
    return { env: loadEnvironment(file, realEnv) };
  } catch (error) {
    return { env: realEnv, problem: messageOf(error) };
  }
}

/** Ctrl-C ends the running command, and leaves time to remove the checkouts. */
async function interruptibly<Value>(
  stop: AbortController,
  work: () => Promise<Value>,
): Promise<Value | undefined> {
  const release = abortOnSignal(stop);

  try {
    return await work();
  } catch (error) {
    if (stop.signal.aborted) return undefined;
    throw error;
  } finally {
    release();
  }
}
