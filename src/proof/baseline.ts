// What the project's commands do before any of the work.
import type { Ledger } from "../domain/ledger.js";
import { freshCheckout } from "../project/checkouts.js";
import type { Checkout } from "../workspace/workspace.js";
import { measuredOf, mergeRuns, whyUnseen } from "./failures.js";
import type { BaselineStore, BaseRun, Verifier } from "./parts.js";
import { type PackageNames, withNewNames } from "./renamed-packages.js";
import { type Watcher, watch } from "./watch.js";

/** `earlier` is always what ran before the command in its checkout. */
export interface Baseline {
  /** The commit from before any of the work. */
  commit: string;
  /** A known result will do, whatever ran before it. */
  of(command: string, earlier: readonly string[]): Promise<BaseRun>;
  /** Only a result with this very history will do. */
  after(command: string, earlier: readonly string[]): Promise<BaseRun>;
  /** The known result, merged with that of a new run in a fresh checkout. */
  again(command: string, earlier: readonly string[]): Promise<BaseRun>;
  /** As `after`, but a failure has been run twice, since one run can fail by chance. */
  confirmed(command: string, earlier: readonly string[]): Promise<BaseRun>;
  /** A result of these with its tests named as in `now`, where the change renames their package. */
  comparable(run: BaseRun, now: Ledger): BaseRun;
  dispose(): Promise<void>;
}

interface InUse {
  checkout: Checkout;
  run: Watcher;
  ran: string[];
}

/** It makes a checkout only if it needs one. */
export function openBaseline(
  verifier: Verifier,
  commit: string,
  renamed: PackageNames = [],
): Baseline {
  const { baselineStore: store = storeInMemory() } = verifier;
  let inUse: InUse | undefined;

  async function dispose(): Promise<void> {
    await inUse?.checkout.dispose();
    inUse = undefined;
  }

  async function measure(command: string, earlier: readonly string[]): Promise<BaseRun> {
    if (!inUse || !startsWith(earlier, inUse.ran)) {
      await dispose();
      const checkout = await freshCheckout(verifier, commit);
      inUse = { checkout, run: watch(verifier, checkout, commit), ran: [] };
    }

    for (const it of earlier.slice(inUse.ran.length)) await inUse.run(it);
    const seen = await inUse.run(command);
    inUse.ran = [...earlier, command];

    return { ...measuredOf(seen), earlier: [...earlier], rewritten: seen.rewritten ?? [] };
  }

  async function keep(run: BaseRun): Promise<BaseRun> {
    await store.keep(run);
    return run;
  }

  async function after(command: string, earlier: readonly string[]): Promise<BaseRun> {
    const known = await store.find(command);
    const fits = known?.earlier.length === earlier.length && startsWith(earlier, known.earlier);
    return fits ? known : keep(await measure(command, earlier));
  }

  async function again(command: string, earlier: readonly string[]): Promise<BaseRun> {
    const known = await after(command, earlier);
    const merged = mergeRuns(known, await measure(command, earlier));
    return keep({ ...known, ...merged, isRepeated: true });
  }

  return {
    commit,
    after,
    again,
    dispose,
    comparable: (run, now) => withNewNames(run, renamed, now),
    of: async (command, earlier) => (await store.find(command)) ?? after(command, earlier),

    async confirmed(command, earlier) {
      const known = await after(command, earlier);
      const isSettled = known.record.status === "passed" || known.isRepeated || whyUnseen(known);
      return isSettled ? known : again(command, earlier);
    },
  };
}

export function storeInMemory(): BaselineStore {
  const runs = new Map<string, BaseRun>();

  return {
    find: async (command) => runs.get(command),
    async keep(run) {
      runs.set(run.record.command, run);
    },
  };
}

export function startsWith(commands: readonly string[], start: readonly string[]): boolean {
  return start.every((command, at) => commands[at] === command);
}
