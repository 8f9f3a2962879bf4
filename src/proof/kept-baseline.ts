// The base's results, measured ahead of any verification and kept beyond it.
import { z } from "zod";
import type { RepositoryConfig } from "../config/repository.js";
import { commandRecordSchema } from "../domain/evidence.js";
import { packLedger, unpackLedger } from "../domain/ledger.js";
import { chooseToolchains } from "../project/toolchains.js";
import { openBaseline, startsWith, storeInMemory } from "./baseline.js";
import { stepsOfChain } from "./chains.js";
import { whyUnseen } from "./failures.js";
import { hearsaySchema } from "./hearsay.js";
import type { BaselineStore, BaseRun, Verifier } from "./parts.js";

const WEEK_MS = 7 * 24 * 3_600_000;

/** Goes up whenever tests are read or named in another way. */
const FORMAT = 3;

const storedSchema = z.object({
  record: commandRecordSchema,
  ledger: z.string(),
  complaints: z.array(z.string()),
  digest: z.string().optional(),
  causes: z.array(z.tuple([z.string(), z.array(z.string())])).optional(),
  hearsay: hearsaySchema.optional(),
  unsteady: z.array(z.string()).optional(),
  isRepeated: z.boolean().optional(),
  earlier: z.array(z.string()),
  rewritten: z.array(z.string()),
});

type Parts = Verifier & { config: RepositoryConfig };

export interface BaselineAhead extends BaselineStore {
  /** Ends the command of the moment, and resolves once its checkout is gone. */
  stop(): Promise<void>;
}

/**
 * Starts the project's build and checks on `commit`, but for those whose results are kept. Other
 * runs get these results only if the commit is `trusted`: the default branch's.
 */
export function startBaseline(parts: Parts, commit: string, trusted: boolean): BaselineAhead {
  const store = storeOnDisk(parts, commit, trusted);
  const commands = [...new Set([...parts.project.build, ...parts.project.checks])];
  const stopping = new AbortController();
  const signal = AbortSignal.any([parts.signal, stopping.signal]);

  // Whatever goes wrong here comes up again when a verification measures what is missing.
  const measuring = measureAll({ ...parts, signal, baselineStore: store }, commit, commands).catch(
    () => undefined,
  );

  async function stop(): Promise<void> {
    stopping.abort();
    await measuring;
  }

  return {
    ...store,
    stop,

    async settle(needed, waiting) {
      const isWorthWaiting = needed.length === commands.length && startsWith(commands, needed);
      if (!isWorthWaiting || waiting.aborted) return stop();

      waiting.addEventListener("abort", stop);
      await measuring;
      waiting.removeEventListener("abort", stop);
    },
  };
}

/** In the order of a verification: the commands, and then the steps of those that fail. */
async function measureAll(verifier: Verifier, commit: string, commands: string[]): Promise<void> {
  const baseline = openBaseline(verifier, commit);
  const queue = [...commands];

  try {
    for (const [at, command] of queue.entries()) {
      const { record } = await baseline.of(command, queue.slice(0, at));
      if (record.status !== "failed") continue;

      await baseline.confirmed(command, queue.slice(0, at));
      if (at >= commands.length) continue;

      queue.push(...(await stepsOfChain(verifier.workspace.history, commit, command)));
    }
  } finally {
    await baseline.dispose();
  }
}

function storeOnDisk(parts: Parts, commit: string, shared: boolean): BaselineStore {
  const { workspace, project, config } = parts;
  const memory = storeInMemory();

  // Without a lockfile, the same manifest means other versions as time passes.
  const week = Math.floor(Date.now() / WEEK_MS);

  async function keyOf(command: string): Promise<string> {
    const toolchains = await chooseToolchains(workspace, project.needs, config);
    return JSON.stringify([FORMAT, commit, command, project.setup, toolchains, config, week]);
  }

  return {
    async find(command) {
      const known = await memory.find(command);
      if (known) return known;

      const stored = parse(await workspace.measurements.read(await keyOf(command)));
      if (stored) await memory.keep(stored);
      return stored;
    },

    async keep(run) {
      await memory.keep(run);

      // A time-out or a missing program may be the machine's, and gone by the next run.
      if (whyUnseen(run)) return;

      const text = JSON.stringify({ ...run, ledger: packLedger(run.ledger).toString("base64") });
      await workspace.measurements.write(await keyOf(run.record.command), text, { shared });
    },
  };
}

/** Undefined for a file that is missing or damaged. */
function parse(text: string | undefined): BaseRun | undefined {
  try {
    const stored = storedSchema.parse(JSON.parse(text ?? ""));
    const ledger = unpackLedger(Buffer.from(stored.ledger, "base64"));
    return ledger && { ...stored, ledger };
  } catch {
    return undefined;
  }
}
