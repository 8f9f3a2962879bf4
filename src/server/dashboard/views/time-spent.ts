// Where a run's time went. Each stretch between two events goes to exactly one part, so the parts
// add up to the clock's time however much work overlapped.
import { tester } from "../../../agent/roles/tester.js";
import type { Moment } from "../../../store/queries/run-views.js";
import type { Run } from "../../../store/queries/runs.js";

export const ACTIVITIES = [
  "setup",
  "model",
  "tools",
  "verification",
  "other",
  "queued",
  "waiting",
  "paused",
] as const;
export type Activity = (typeof ACTIVITIES)[number];

/** In milliseconds. */
export type TimeSpent = Record<Activity, number>;

type Clocked = Pick<Run, "state" | "attempt" | "createdAt" | "finishedAt">;

/** What has begun and not ended, in one attempt. */
interface Underway {
  settingUp: boolean;
  verifying: boolean;
  /** By agent. */
  agents: Map<string, { thinking: boolean; calls: number }>;
}

/** The first of these in an attempt ends its set-up, which includes the checkout and the build. */
const AFTER_SETUP: ReadonlySet<Moment["type"]> = new Set([
  "model_requested",
  "tool_started",
  "verification_started",
  "work_finished",
]);

/** Forge runs the independent tests, on the base or on the change, up to these. */
const AFTER_TESTS: ReadonlySet<Moment["type"]> = new Set([
  "tester_finished",
  "independent_tests_run",
]);

export function timeSpent(run: Clocked, moments: readonly Moment[], now: Date): TimeSpent {
  const spent = Object.fromEntries(ACTIVITIES.map((name) => [name, 0])) as TimeSpent;
  let clock = run.createdAt.getTime();
  let last: Moment | undefined;
  let underway = nothingUnderway();
  let asked = false;

  // The clocks of the database and the workers may differ, so time is never taken back.
  function pass(until: number, activity: Activity): void {
    spent[activity] += Math.max(0, until - clock);
    clock = Math.max(clock, until);
  }
  const idle = (): Activity => (!last ? "queued" : asked ? "waiting" : "paused");

  for (const moment of moments) {
    const goesOn = moment.attempt === last?.attempt;
    pass(Date.parse(moment.at), goesOn ? activityOf(underway, moment) : idle());

    if (!goesOn) underway = { ...nothingUnderway(), settingUp: moment.type === "run_started" };
    follow(underway, moment);
    if (moment.type === "review_requested") asked = true;
    else if (moment.type === "message_received" || moment.type === "work_finished") asked = false;
    last = moment;
  }

  const atWork =
    !asked && run.attempt === last?.attempt && ["running", "finished"].includes(run.state);
  pass((run.finishedAt ?? now).getTime(), atWork ? activityOf(underway) : idle());
  return spent;
}

/** How long each of Forge's own steps took, by the `seq` of the event that ends it. */
export function stepLengths(moments: readonly Moment[]): Map<number, number> {
  const lengths = new Map<number, number>();
  let began: Moment | undefined;
  let previous: Moment | undefined;

  for (const moment of moments.filter(({ agent }) => agent === "main")) {
    const { type, seq, at, attempt } = moment;
    const isEnd = type === "setup_finished" || type === "verification_finished";
    const from = isEnd ? began : type === "independent_tests_run" ? previous : undefined;

    if (from?.attempt === attempt) lengths.set(seq, Date.parse(at) - Date.parse(from.at));
    if (type === "setup_started" || type === "verification_started") began = moment;
    else if (isEnd) began = undefined;
    previous = moment;
  }
  return lengths;
}

function nothingUnderway(): Underway {
  return { settingUp: false, verifying: false, agents: new Map() };
}

function isTester(agent: string): boolean {
  return agent.startsWith(`${tester.name}-`);
}

function follow(underway: Underway, { type, agent }: Moment): void {
  const { agents } = underway;
  const own = agents.get(agent) ?? { thinking: false, calls: 0 };
  agents.set(agent, own);

  own.thinking = type === "model_requested" || type === "model_retried";
  if (type === "tool_started") own.calls += 1;
  if (type === "tool_finished") own.calls = Math.max(0, own.calls - 1);

  if (type === "setup_started") underway.settingUp = true;
  if (AFTER_SETUP.has(type)) underway.settingUp = false;
  if (agent !== "main") return;

  underway.verifying =
    type === "verification_started" || (underway.verifying && type === "baseline_measured");

  // An agent that was cut short logs no end. No subagent outlives the call that began it.
  const testerEnded = type === "tester_finished" || type === "work_finished";
  for (const name of agents.keys()) {
    if (isTester(name) ? testerEnded : own.calls === 0 && name !== "main") agents.delete(name);
  }
  if (type === "work_finished") agents.clear();
}

/** What the run was waiting for. The tester works on the side, so it counts only when alone. */
function activityOf({ settingUp, verifying, agents }: Underway, next?: Moment): Activity {
  if (verifying) return "verification";

  for (const ofTester of [false, true]) {
    const group = [...agents].flatMap(([name, own]) => (isTester(name) === ofTester ? own : []));
    if (group.some(({ thinking }) => thinking)) return "model";
    if (group.some(({ calls }) => calls > 0)) return "tools";
  }

  if (next && AFTER_TESTS.has(next.type)) return "verification";
  return settingUp ? "setup" : "other";
}
