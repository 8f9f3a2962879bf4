// Plays waves of runs against one Forge installation, and reports on each run.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Audit, audit } from "./audit.js";
import { drawTokenLag, type FaultName } from "./faults.js";
import { type Hit, landingOf, type RunRow } from "./landing.js";
import { Meddler } from "./meddler.js";
import { withdraws } from "./person.js";
import { isAfterwards, type Job, WAVE_SIZE, type Wave } from "./plan.js";
import { randomStream } from "./random.js";
import { type Repo, type Stage, setStage } from "./stage.js";
import type { Trap } from "./trap.js";
import { type Asked, ask, createRepository } from "./work.js";

/** When Forge has asked nothing of GitHub for so long, the audit counts what is left as lost. */
const PATIENCE_MS = 180_000;
const POLL_MS = 100;

export interface Scenario {
  waves: readonly Wave[];
  dir: string;
  /** With a PostgreSQL server, every other restart is on an empty disk. */
  serverUrl?: string;
  /** Without it, nothing is killed and GitHub has no faults. */
  seed?: string;
  onWave?(): void;
}

export interface RunReport extends Audit {
  job: Job;
  /** A person stepped in. */
  overruled: boolean;
  landings: string[];
  modelRequests: { all: number; repeated: number };
  /** Forge's warnings and errors about the run. */
  log: string[];
}

export interface Played {
  runs: RunReport[];
  kills: number;
  emptyDisks: number;
  faults: FaultName[];
}

interface Entry {
  job: Job;
  repo: Repo;
  asked?: Asked;
  hits: Hit[];
}

interface Play extends Scenario, Pick<Played, "kills" | "emptyDisks"> {
  stage: Stage;
  meddler: Meddler;
  /** Of the processes that are dead. */
  log: string[];
}

export async function play(scenario: Scenario): Promise<Played> {
  const meddler = new Meddler(
    scenario.waves.flatMap(({ jobs }) => jobs),
    scenario.seed,
  );
  const stage = await setStage({
    ...scenario,
    agent: (request) => meddler.answerAgent(request),
    learner: (request) => meddler.answerLearner(request),
    env: { FORGE_CONCURRENCY: String(WAVE_SIZE) },
  });
  stage.github.interfere((request) => meddler.faultFor(stage.github, request));
  stage.github.delayDeliveries((delivery) => meddler.delayOf(delivery));

  try {
    const state: Play = { ...scenario, stage, meddler, log: [], kills: 0, emptyDisks: 0 };
    const entries: Entry[] = [];
    for (const wave of scenario.waves) entries.push(...(await playWave(state, wave)));

    await drain(stage);
    if (stage.refusals.length > 0) throw new Error(`The model refused: ${stage.refusals[0]}`);

    const runs: RunReport[] = [];
    for (const entry of entries) runs.push(await reportOn(state, entry));
    return { runs, kills: state.kills, emptyDisks: state.emptyDisks, faults: meddler.faults };
  } finally {
    await stage.close();
  }
}

async function playWave(state: Play, wave: Wave): Promise<Entry[]> {
  const { stage, meddler, seed } = state;
  const kills = seed === undefined ? 0 : wave.kills;
  const entries: Entry[] = await Promise.all(
    wave.jobs.map(async (job) => ({
      job,
      repo: await createRepository(stage.github, job),
      hits: [],
    })),
  );

  const arm = (kill: number): Trap[] =>
    entries.map(({ job }) =>
      meddler.arm(job, kill < kills && !endsAtOnce(job) ? job.points[kill] : undefined),
    );

  async function askFor(some: Entry[]): Promise<void> {
    for (const entry of some.filter(({ asked }) => !asked)) {
      meddler.enter(entry.job, entry.repo);
      entry.asked = await ask(entry.job, entry.repo);
      await meddler.cue(entry.job);
    }
  }

  if (seed !== undefined) {
    stage.github.lagTokens(drawTokenLag(randomStream(`${seed}/lag/${wave.jobs[0]?.name}`)));
  }

  let traps = arm(0);
  await askFor(entries.filter(({ job }) => !job.missed || kills === 0));

  for (let kill = 0; kill < kills; kill++) {
    await killAtPoints(state, entries, traps);
    traps = arm(kill + 1);
    await askFor(entries);
    await restart(state);
  }

  await waitFor(stage, () => entries.every((entry) => hasLearnt(state, entry)));
  state.onWave?.();
  return entries;
}

async function killAtPoints(state: Play, entries: Entry[], traps: Trap[]): Promise<void> {
  const { stage } = state;

  await waitFor(stage, () =>
    entries.every((entry, place) => {
      const trap = traps[place];
      if (!entry.asked || trap?.sprung || hasLearnt(state, entry)) return true;
      return !(trap?.point && isAfterwards(trap.point)) && hasLogged(state, entry, "Run settled");
    }),
  );

  const killInMs = Math.max(...traps.map(({ leadMs }) => leadMs));
  await Promise.all([sleep(killInMs), ...traps.map((trap) => trap.releaseFor(killInMs))]);
  await stage.kill();

  const at = Date.now();
  for (const [place, { asked, hits }] of entries.entries()) {
    if (asked) hits.push({ at, held: traps[place]?.held });
  }
  for (const trap of traps) trap.dropAll();

  state.kills += 1;
  state.log.push(...stage.forge.output.splice(0));
}

async function restart(state: Play): Promise<void> {
  if (state.serverUrl && state.kills % 2 === 1) {
    state.emptyDisks += 1;
    state.stage.dataDir = join(state.dir, `data-${state.kills}`);
  }
  await state.stage.start();
}

/** The lines that name the entry's repository, or a run that such a line names. */
function linesAbout({ stage, log }: Play, { repo }: Entry): string[] {
  const lines: string[] = [...log, ...stage.forge.output];
  const names = [`"${repo.fullName}"`];

  for (const line of lines.filter((it) => it.includes(`"${repo.fullName}"`))) {
    names.push(...(/"run":"\w+"/.exec(line) ?? []));
  }
  return lines.filter((line) => names.some((name) => line.includes(name)));
}

function hasLogged(state: Play, entry: Entry, words: string): boolean {
  return linesAbout(state, entry).some((line) => line.includes(words));
}

function endsAtOnce({ word }: Job): boolean {
  return withdraws(word) && !word?.during;
}

/** The last thing that Forge does for a run. A request that was taken back at once may have none. */
function hasLearnt(state: Play, entry: Entry): boolean {
  const mayHaveNoRun = state.seed !== undefined && endsAtOnce(entry.job);

  return mayHaveNoRun || hasLogged(state, entry, "Memory is up to date");
}

async function waitFor({ github }: Stage, isSo: () => boolean | Promise<boolean>): Promise<void> {
  const progress = (): number => github.requests.length;
  let last = { progress: progress(), at: Date.now() };

  while (!(await isSo()) && Date.now() - last.at < PATIENCE_MS) {
    await sleep(POLL_MS);
    if (progress() !== last.progress) last = { progress: progress(), at: Date.now() };
  }
}

/** A delivery that is still on its way could yet start a second run. */
async function drain(stage: Stage): Promise<void> {
  const { github, forge } = stage;

  await github.settled();
  await waitFor(stage, async () => {
    const metrics = await (await forge.request("/metrics")).text();
    return !/^forge_(queue_depth|runs_live)\S* [1-9]/m.test(metrics);
  });
}

async function reportOn(state: Play, entry: Entry): Promise<RunReport> {
  const { job, repo, asked, hits } = entry;
  const { forge } = state.stage;
  if (!asked) throw new Error(`${job.name} was never asked for.`);

  const runs: RunRow[] = await forge.api(`/api/runs?repository=${repo.fullName}`);
  const first = runs.at(-1);
  const events = first ? await forge.api(`/api/runs/${first.id}/events`) : [];

  return {
    ...audit(asked, runs, state.meddler.sinceWord(job)),
    overruled: state.meddler.sinceWord(job) !== undefined,
    job,
    landings: hits.map((hit) => landingOf(hit, first, events)),
    modelRequests: state.meddler.modelRequests(job),
    log: linesAbout(state, entry).filter((line) => /"level":(40|50|60|"warn"|"error")/.test(line)),
  };
}
