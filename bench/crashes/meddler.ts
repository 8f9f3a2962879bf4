// Stands between Forge and both GitHub and the model: counts requests, holds them, and injects faults.
import { hangUp } from "../../test/support/github/server/faults.js";
import type { Fault, RecordedRequest, Reply } from "../../test/support/scripted-model.js";
import { answerFor, drawDelay, drawFault, type FaultName } from "./faults.js";
import { say } from "./person.js";
import type { Job, Point } from "./plan.js";
import { type Random, randomStream } from "./random.js";
import { type GitHubRequest, nameOf, repositoryOf } from "./requests.js";
import type { GitHub, Repo } from "./stage.js";
import { type Passage, Trap } from "./trap.js";
import { jobNamedIn, nextStep, verdictOn } from "./work.js";

interface Watched {
  job: Job;
  trap: Trap;
  counts: Map<string, number>;
  random: Random;
  /** For each request to the model, what tells it from the run's others. */
  paidFor: string[];
  repo?: Repo;
  /** How often the request that the person waits for has come. */
  cues: number;
  /** The pushes and pull requests that Forge has sent since the person's word. Undefined before it. */
  sinceWord?: string[];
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
      this.watched.set(job.name, { job, trap, counts: new Map(), random, paidFor: [], cues: 0 });
    }
  }

  /** Replaces the job's trap. Without a point, it holds nothing. */
  arm(job: Job, point: Point | undefined): Trap {
    const trap = new Trap(point);
    this.of(job.name).trap = trap;
    return trap;
  }

  /** Call this just before the run is asked for. */
  enter(job: Job, repo: Repo): void {
    this.of(job.name).repo = repo;
  }

  /** Has the person speak, if this is their moment. Without a request, the run was just asked for. */
  cue(job: Job, request?: string): Promise<void> | undefined {
    const run = this.of(job.name);
    const { word } = job;
    if (this.seed === undefined || !word || !run.repo || word.during?.request !== request)
      return undefined;

    run.cues += 1;
    if (run.cues !== (word.during?.nth ?? 1)) return undefined;

    return say(word, run.repo, () => {
      run.sinceWord = [];
    });
  }

  sinceWord(job: Job): string[] | undefined {
    return this.of(job.name).sinceWord;
  }

  /** In the form that the stand-in's `delayDeliveries` takes. */
  delayOf({ payload }: { payload: { repository?: { name: string } } }): number {
    const run = this.watched.get(payload.repository?.name ?? "");
    const delay = run && this.seed !== undefined ? drawDelay(run.random) : 0;

    if (delay > 0) this.faults.push("late delivery");
    return delay;
  }

  modelRequests(job: Job): { all: number; repeated: number } {
    const { paidFor } = this.of(job.name);
    return { all: paidFor.length, repeated: paidFor.length - new Set(paidFor).size };
  }

  async answerAgent(request: RecordedRequest): Promise<Reply | Fault> {
    const run = this.of(jobNamedIn(request));
    run.paidFor.push(`turn ${request.turn}`);
    await this.cue(run.job, "model");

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

    const name = nameOf(request);
    if (name === "push" || name === "pull request") run.sinceWord?.push(name);

    const speaking = run.trap.sprung ? undefined : this.cue(run.job, name);
    if (speaking) return { strike: () => speaking.then(() => undefined) };

    const drawn = drawFault(request, run.random.share());
    const fault = this.seed === undefined || run.trap.sprung ? undefined : drawn;
    if (fault) this.faults.push(fault);

    if (fault === "expired token") {
      github.expireTokens(run.job.name);
      return undefined;
    }

    const answer = fault && answerFor(fault, request);
    if (fault?.endsWith("rate limit")) return { strike: () => answer };

    const { takesEffect, answered } = meet(run, name);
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
