import { setTimeout as sleep } from "node:timers/promises";
import type { Point } from "./plan.js";

/** What becomes of one request: whether it takes effect, and then whether it is answered. */
export interface Passage {
  takesEffect: boolean;
  answered(): Promise<boolean>;
}

const FREE: Passage = { takesEffect: true, answered: async () => true };

function signal(): { given: Promise<void>; give(): void } {
  let give = (): void => {};
  const given = new Promise<void>((resolve) => {
    give = resolve;
  });
  return { given, give };
}

/** Holds one run at its point until the kill, so that one kill meets each run where it should. */
export class Trap {
  /** Whether the run has reached its point. */
  sprung = false;
  /** The request that is being held. Undefined while the run is at work between two. */
  held: string | undefined;

  private readonly released = signal();
  private readonly killed = signal();

  constructor(readonly point: Point | undefined) {}

  /** How long before the kill the run is to go on. */
  get leadMs(): number {
    return typeof this.point?.timing === "number" ? this.point.timing : 0;
  }

  /** `nth` counts the run's requests of this name that took effect, in any process. */
  meet(request: string, nth: number): Passage {
    if (this.sprung) return this.hold(request, false);
    if (request !== this.point?.request || nth < this.point.nth) return FREE;
    if (this.point.timing === "before") return this.hold(request, false);
    if (this.point.timing === "after") return this.hold(request, true);

    return {
      takesEffect: true,
      answered: async () => {
        this.sprung = true;
        await this.released.given;
        return true;
      },
    };
  }

  /** Lets the run go on, if it is to, in time for a kill that is so far off. */
  async releaseFor(killInMs: number): Promise<void> {
    await sleep(killInMs - this.leadMs);
    this.released.give();
  }

  /** After the kill: nobody is left to answer. */
  dropAll(): void {
    this.killed.give();
  }

  private hold(request: string, takesEffect: boolean): Passage {
    return {
      takesEffect,
      answered: async () => {
        this.sprung = true;
        this.held ??= request;
        await this.killed.given;
        return false;
      },
    };
  }
}
