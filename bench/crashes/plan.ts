// What a seed decides before anything runs: the runs, and the point at which each kill meets each.
import { planWord, type Word } from "./person.js";
import { type Random, randomStream } from "./random.js";

/** Runs that work at once, and so are hit by the same kills. */
export const WAVE_SIZE = 4;

export type Kind = "issue" | "revise";

/**
 * `before`: the request has no effect. `after`: it has, but its answer never arrives. A number: the
 * answer arrives up to so many milliseconds before the kill, and the run's next request is held.
 */
export type Timing = "before" | "after" | number;

/** A run's `nth` request of this name, to GitHub or the model. */
export interface Point {
  request: string;
  nth: number;
  timing: Timing;
}

export interface Job {
  /** Of its repository too. */
  name: string;
  kind: Kind;
  signed: boolean;
  /** Asked for while Forge is down after the wave's first kill, so the delivery fails. */
  missed: boolean;
  /** One for each of the wave's kills. Without one, the kill waits for the run to end. */
  points: (Point | undefined)[];
  /** What a person does meanwhile, if anything. */
  word?: Word;
}

export interface Wave {
  jobs: Job[];
  kills: number;
}

const at = (request: string, nth: number, ...timings: Timing[]): Point[] =>
  timings.map((timing) => ({ request, nth, timing }));
const write = (request: string, nth = 1): Point[] => at(request, nth, "before", "after", 40);

const UNTIL_THE_PUSH = [
  ...at("config read", 1, "before", 60),
  ...write("comment", 1),
  ...at("fetch", 3, "before", 200),
  ...at("comment edit", 1, "after", 400, 400),
  ...at("model", 1, "before", 100),
  ...at("comment edit", 2, "after"),
  ...at("model", 2, "before", 300, 800),
  ...at("model", 3, 300, 600),
  ...at("model", 4, "before", 400, 1000, 2000),
  ...write("push"),
  ...at("check run", 1, "before", "after"),
];

/** In the order of a run's life. Every run reaches each of these before it has finished. */
const WHILE_LIVE: Record<Kind, Point[]> = {
  issue: [
    ...UNTIL_THE_PUSH,
    ...write("pull request"),
    ...write("pull request"),
    ...at("comment edit", 3, "before", "after"),
  ],
  revise: [
    ...UNTIL_THE_PUSH,
    ...write("thread reply", 1),
    ...at("thread resolution", 1, "before", "after"),
    ...write("thread reply", 2),
    ...at("comment edit", 3, "after"),
  ],
};

/** Learning has one worker, so only one run of a wave can be held there. */
const AFTERWARDS = [...at("learning call", 1, "before", 30), ...write("comment", 2)];

export function isAfterwards({ request, nth }: Point): boolean {
  return AFTERWARDS.some((it) => it.request === request && it.nth === nth);
}

export function planWaves(runs: number, seed: string): Wave[] {
  return Array.from({ length: Math.ceil(runs / WAVE_SIZE) }, (_, wave) => {
    const random = randomStream(`${seed}/wave/${wave}`);
    const kills = random.pick([1, 1, 2, 2, 3]);
    const first = wave * WAVE_SIZE;

    const jobs = Array.from({ length: Math.min(WAVE_SIZE, runs - first) }, (_, place) =>
      planJob(`run-${first + place + 1}`, place, kills, random),
    );
    for (const job of jobs) job.word = planWord(job.kind, randomStream(`${seed}/word/${job.name}`));
    return { jobs, kills };
  });
}

function planJob(name: string, place: number, kills: number, random: Random): Job {
  const kind = place % 2 === 0 ? "revise" : "issue";
  const signed = random.share() < 0.2;
  const missed = kills > 1 && random.share() < 0.15;

  const life = WHILE_LIVE[kind];
  const points = Array.from({ length: missed ? kills - 1 : kills }, () => random.pick(life));
  points.sort((a, b) => life.indexOf(a) - life.indexOf(b));
  if (place === 0 && points.length > 1 && random.share() < 0.4) {
    points.splice(-1, 1, random.pick(AFTERWARDS));
  }

  const jittered = points.map(({ timing, ...point }) => ({
    ...point,
    timing: typeof timing === "number" ? Math.round(random.share() * timing) : timing,
  }));
  return { name, kind, signed, missed, points: missed ? [undefined, ...jittered] : jittered };
}
