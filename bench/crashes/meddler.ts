// Stands between Forge and both GitHub and the model: counts requests, holds them, and injects faults.
import { hangUp } from "../../test/support/github/server/faults.js";
import type { Fault, RecordedRequest, Reply } from "../../test/support/scripted-model.js";
import { answerFor, drawFault, type FaultName } from "./faults.js";
import type { Job, Point } from "./plan.js";
import { type Random, randomStream } from "./random.js";
import { type GitHubRequest, nameOf, repositoryOf } from "./requests.js";
import type { GitHub } from "./stage.js";
import { type Passage, Trap } from "./trap.js";
import { jobNamedIn, nextStep, verdictOn } from "./work.js";

interface Watched {
  job: Job;
  trap: Trap;
  counts: Map<string, number>;
  random: Random;
  /** For each request to the model, what tells it from the run's others. */
  paidFor: string[];
}

/** For a request whose sender is dead. */
const NO_REPLY: Fault = { status: 503 };

export class Meddler {
  readonly faults: FaultName[] = [];
  private readonly watched = new Map<string, Watched>();

  /** Without a seed, GitHub has no faults. */
  constructor(
    jobs: readonly Job[],
    private readonly seed: string | undefined,
  ) {
    for (const job of jobs) {
      const random = randomStream(`${seed}/faults/${job.name}`);
      const trap = new Trap(undefined);
      this.watched.set(job.name, { job, trap, counts: new Map(), random, paidFor: [] });
    }
  }

  /** Replaces the job's trap. Without a point, it holds nothing. */
  arm(job: Job, point: Point | undefined): Trap {
    const trap = new Trap(point);
    this.of(job.name).trap = trap;
    return trap;
  }

  modelRequests(job: Job): { all: number; repeated: number } {
    const { paidFor } = this.of(job.name);
    return { all: paidFor.length, repeated: paidFor.length - new Set(paidFor).size };
  }

  async answerAgent(request: RecordedRequest): Promise<Reply | Fault> {
    const run = this.of(jobNamedIn(request));
    run.paidFor.push(`turn ${request.turn}`);

    return (await meet(run, "model").answered()) ? nextStep(run.job.kind, request) : NO_REPLY;
  }

  async answerLearner(request: RecordedRequest): Promise<Reply | Fault> {
    const run = this.watched.get(jobNamedIn(request) ?? "");
    run?.paidFor.push(request.last);

    return !run || (await meet(run, "learning call").answered()) ? verdictOn(request) : NO_REPLY;
  }

  /** In the form that the stand-in's `interfere` takes. */
  faultFor(github: GitHub, request: GitHubRequest): object | undefined {
    const run = this.watched.get(repositoryOf(github, request) ?? "");
    if (!run) return undefined;

    const drawn = drawFault(request, run.random.share());
    const fault = this.seed === undefined || run.trap.sprung ? undefined : drawn;
    if (fault) this.faults.push(fault);

    if (fault === "expired token") {
      github.expireTokens(run.job.name);
      return undefined;
    }

    const answer = fault && answerFor(fault, request);
    if (fault?.endsWith("rate limit")) return { strike: () => answer };

    const { takesEffect, answered } = meet(run, nameOf(request));
    return {
      afterEffect: takesEffect,
      strike: async (context: unknown) => ((await answered()) ? answer : hangUp(context)),
    };
  }

  private of(name: string | undefined): Watched {
    const run = this.watched.get(name ?? "");
    if (!run) throw new Error(`No run is named ${name}.`);
    return run;
  }
}

function meet({ counts, trap }: Watched, request: string): Passage {
  const nth = (counts.get(request) ?? 0) + 1;
  const passage = trap.meet(request, nth);

  if (passage.takesEffect) counts.set(request, nth);
  return passage;
}
