// What the project itself runs: its workflows' steps, its hooks and its usual targets.

import { isSettable } from "../../config/repository-env.js";
import type { Reason } from "../../domain/ci-step.js";
import { matchesAny } from "../../ecosystems/shared/patterns.js";
import { PRE_COMMIT_CONFIG, readHooks } from "../../ecosystems/shared/pre-commit.js";
import { findSecrets } from "../../text/secrets.js";
import { resolveHook } from "./hooks.js";
import { publishes } from "./programs.js";
import {
  forbid,
  hasOnlyUtilities,
  type Item,
  leavesOf,
  resolveScript,
  type Scope,
  writesFiles,
} from "./resolve.js";
import { usualTargets } from "./targets.js";
import type { Job, Step, Values } from "./workflows.js";

/** Actions that provide tools or files, or pass on a result. */
const PREPARES =
  /checkout|setup|install|cache|artifact|toolchain|codecov|coveralls|harden-runner|alls-green|^pre-commit|prek-action/i;

/** Actions that look after the repository, and say nothing of a change. */
const KEEPS_HOUSE = /scorecard|labeler|release-drafter|repository-dispatch/i;

/** Actions that commit what the steps before them changed. */
const COMMITS = /autofix-ci|git-auto-commit|add-and-commit|create-pull-request/i;

/** After this, the job's variables steer its tests away from the source, to the packed copy. */
const INSTALLS_PACKED_COPY = /\b(?:add|install|i) .*\.tgz\b/;

/** Conditions that hold for some job of a pull request on Linux, as far as their text shows. */
const HOLDS =
  /^(?:always\(\)|success\(\)|!cancelled\(\)|github\.event_name == 'pull_request'|[\w.-]+ != '[^']*'|(?:matrix|runner)\.[\w.-]+(?: == (?!'?(?:windows|macos|nightly|beta))\S+)?|!?(?:contains|startsWith)\(matrix\..*|!contains\(github\..*|!github\.event\.pull_request\.draft|github\.event\.pull_request\.draft == false|github\.repository(?:_owner)? == \S+)$/i;

/** An earlier job has found that the change concerns this one. */
const CONCERNED = /^needs\.[\w-]+\.outputs\.[\w-]+(?: == 'true')?$/;

/** Beside these words, "release" is a kind of build. */
const OF_A_BUILD = /\b(?:tests?|build|configure|compile|mode)\b/i;

const SETS_THE_SCENE = /\b(?:cp|mv|mkdir|ln|cc|gcc|touch|chmod|source) /;

export interface Source {
  /** The file that it comes from. */
  source: string;
  item: Item;
  /** Only a guess at what CI does, so nothing is missed if it is not run. */
  optional?: boolean;
  job?: Job;
  /** The plain variables that CI gives it. */
  env?: Values;
}

/** Whether Forge does the work of a step in its own way. */
export type IsProvided = (job: Job, step: Step) => boolean;

export async function readSources(
  jobs: readonly Job[],
  scope: Scope,
  isProvided: IsProvided,
): Promise<Source[]> {
  const sources: Source[] = [];
  for (const job of jobs) sources.push(...(await sourcesOf(job, scope, isProvided)));

  for (const hook of await readHooks(scope.tree)) {
    sources.push({ source: PRE_COMMIT_CONFIG, item: await resolveHook(hook, scope) });
  }

  const own = scope.packages.filter(({ dir }) => dir === ".").flatMap(({ ci }) => ci.usual);
  for (const { source, script } of [...(await usualTargets(scope.tree)), ...own]) {
    const items = await resolveScript(script, scope);
    sources.push(...items.map((item) => ({ source, item, optional: true })));
  }
  return sources;
}

/** The jobs that say whether a change is good, the likeliest to run the tests first. */
export function judgingJobs(jobs: readonly Job[]): Job[] {
  const rank = ({ file, id }: Job): number =>
    Number(/\/(?:ci|tests?|main|build)\.ya?ml$/i.test(file)) +
    Number(/^(?:unit|tests?)$/i.test(id));

  return jobs
    .filter((job) => job.judgesChanges && !publishes(job.file))
    .sort((a, b) => rank(b) - rank(a));
}

async function sourcesOf(job: Job, scope: Scope, isProvided: IsProvided): Promise<Source[]> {
  const source = job.file;
  const whole = (reason: Reason): Source[] => [
    { source, item: { kind: "left", text: `job ${job.id}`, reason } },
  ];

  if (job.uses) return job.uses.startsWith("./") ? [] : whole("action");
  if (job.deploys || publishes(job.id)) return whole("publishes");
  if (!job.onLinux) return whole("platform");
  if (job.steps.some((it) => COMMITS.test(it.uses) && !it.condition)) return whole("rewrites");
  if (job.steps.some(replacesCheckout)) return whole("elsewhere");

  const testsACopy = job.steps.some(({ run }) => INSTALLS_PACKED_COPY.test(run));
  const sources: Source[] = [];
  for (const step of job.steps.filter((it) => !isProvided(job, it))) {
    const env = testsACopy ? {} : usable({ ...job.env.plain, ...step.env.plain }, scope);
    const item = await resolveStep(job, step, env, scope);
    const reason = objectionTo(job, step);
    sources.push({ source, item: reason ? forbid(item, reason) : item, job, env });
  }
  return sources;
}

function replacesCheckout({ uses, inputs }: Step): boolean {
  const names = [...Object.keys(inputs.plain), ...inputs.unresolved];
  return uses === "actions/checkout" && names.includes("repository") && !names.includes("path");
}

function objectionTo(job: Job, step: Step): Reason | undefined {
  const name = OF_A_BUILD.test(step.name) ? step.name.replace(/release/gi, "") : step.name;
  if (publishes(name)) return "publishes";
  if (step.hasSecret) return "secret";
  if (!/^(?:(?:ba)?sh\b|$)/.test(step.shell) || job.steps.some(picksNightly)) return "platform";

  const isRequired = [job, step].every((it) => !it.mayFail && holds(it.condition));
  return isRequired ? undefined : "conditional";
}

function picksNightly({ ref, inputs }: Step): boolean {
  return /^(?:nightly|miri)/.test(inputs.plain.toolchain ?? ref);
}

function holds(condition: string): boolean {
  const bare = condition.replace(/\$\{\{|\}\}/g, "").trim();
  const one = (it: string): boolean => HOLDS.test(it) || (CONCERNED.test(it) && !publishes(it));
  const all = (part: string): boolean => part.split("&&").every((it) => one(it.trim()));
  return bare === "" || bare.split("||").some(all);
}

async function resolveStep(job: Job, step: Step, env: Values, outer: Scope): Promise<Item> {
  const { uses, inputs, dir } = step;
  const script = uses
    ? outer.packages.map(({ ci }) => ci.action(uses, inputs.plain)).find(Boolean)
    : step.run;
  if (script === undefined) {
    if (PREPARES.test(uses) || KEEPS_HOUSE.test(uses)) return { kind: "preparation" };

    // The parts of one action, such as CodeQL's, are listed as one.
    return { kind: "left", text: /^[\w-]+\/[^/]+/.exec(uses)?.[0] ?? uses, reason: "action" };
  }

  const unknown = new Map<string, Reason>([
    ...[...job.env.unresolved, ...step.env.unresolved].map((it) => [it, "expression"] as const),
    ...job.secrets.map((name) => [name, "secret"] as const),
  ]);
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const items = await resolveScript(script, { ...outer, dir, unknown, variables });

  // Lines that copy a file or make a folder are there for those after them.
  const isScene = (it: Item): boolean => leavesOf([it]).length > 0 && hasOnlyUtilities([it]);
  const isScript =
    (items.some(({ kind }) => kind === "utility") && SETS_THE_SCENE.test(script)) ||
    (items.some(isScene) && writesFiles(script));
  const whole = isScript ? { dir, command: script.trim(), variables } : undefined;
  const group: Item = { kind: "group", text: uses || script, items, whole };
  if (!writesFiles(script) || !hasOnlyUtilities(items)) return group;

  // Anything but a copy of the repository's own file may rest on what only CI's runner has.
  const copied = /^cp (\S+) \S+$/.exec(script.trim())?.[1];
  return { ...group, makes: whole, mayNeedMore: !copied || !outer.tree.has(dir, copied) };
}

function usable(env: Values, { packages }: Scope): Values {
  const steering = packages.flatMap(({ ci }) => ci.installerVariables);

  return Object.fromEntries(
    Object.entries(env).filter(
      ([name, value]) =>
        isSettable(name) &&
        !matchesAny(steering, `${name}=${value}`) &&
        findSecrets(value).length === 0,
    ),
  );
}
