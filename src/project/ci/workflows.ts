// The only reader of a repository's workflows. It says what they hold, and decides nothing.
import { posix } from "node:path";
import { parse as parseYaml } from "yaml";
import { z } from "zod";
import { type Tree, tableOf, textsOf, valueAt } from "../../ecosystems/shared/tree.js";

const MOST_WORKFLOWS = 30;
const EXPRESSION = /\$\{\{(.*?)\}\}/gs;
const SECRET = /\bsecrets\b|\bgithub\.token\b/;

/** Stands in a script for an expression whose value only CI knows. */
export const CI_VALUE = "$GITHUB_EXPRESSION";

export type Values = Record<string, string>;

/** Named values, such as `env` or `with`. */
export interface Settings {
  /** Those that are written out. */
  plain: Values;
  /** The names of those with an expression. */
  unresolved: string[];
}

export interface Step {
  name: string;
  /** Empty for an action. */
  run: string;
  /** `run`, with the highest number that the matrix has for each of its values. */
  runAtNewest: string;
  /** An action's name without its version. Empty for a script. */
  uses: string;
  /** The action's version. */
  ref: string;
  inputs: Settings;
  /** For each input, the values that it has in the job's matrix. */
  choices: Record<string, string[]>;
  /** Its own, without the job's. */
  env: Settings;
  /** From the repository's root. */
  dir: string;
  shell: string;
  /** Its `if`. */
  condition: string;
  mayFail: boolean;
  /** Its script, its inputs or its own `env` name a secret. */
  hasSecret: boolean;
}

export interface Service {
  /** Its key, which is its host name for a job in a container. */
  name: string;
  /** As written, such as `postgres:16`. Its tag may be an expression. */
  image: string;
  env: Settings;
  /** As written, such as `5432:5432`. */
  ports: string[];
}

export interface Job {
  /** The workflow's path. */
  file: string;
  id: string;
  name: string;
  /** Its workflow runs for a pull request or a push to a branch, or is called by one that does. */
  judgesChanges: boolean;
  /** False only if it names other systems alone. */
  onLinux: boolean;
  /** It has an `environment`. */
  deploys: boolean;
  condition: string;
  mayFail: boolean;
  /** The reusable workflow that it calls in place of steps. */
  uses: string;
  /** The workflow's and its own. */
  env: Settings;
  /** The names in `env` that hold a secret. */
  secrets: string[];
  services: Service[];
  /** With those of the repository's own composite actions in their place. */
  steps: Step[];
}

const text = z.string().catch("");
const table = z.record(z.string(), text).catch({});
const defaults = z
  .object({ run: z.object({ shell: text, "working-directory": text }) })
  .optional()
  .catch(undefined);

const stepSchema = z.object({
  name: text,
  run: text,
  uses: text,
  with: table,
  env: table,
  if: text,
  shell: text,
  "working-directory": text,
  "continue-on-error": text,
});
const stepsSchema = z.array(stepSchema.catch(() => stepSchema.parse({}))).catch([]);

const jobSchema = z.looseObject({
  name: text,
  if: text,
  uses: text,
  "continue-on-error": text,
  env: table,
  defaults,
  steps: stepsSchema,
});
const workflowSchema = z.looseObject({
  env: table,
  defaults,
  jobs: z.record(z.string(), z.unknown()),
});

type Workflow = z.infer<typeof workflowSchema>;
type WrittenStep = z.infer<typeof stepSchema>;

/** Every job of every workflow. A file that GitHub could not read either has none. */
export async function readJobs(tree: Tree): Promise<Job[]> {
  const files = tree.paths.filter((path) => /^\.github\/workflows\/[^/]+\.ya?ml$/.test(path));
  const jobs: Job[] = [];

  for (const file of files.slice(0, MOST_WORKFLOWS)) {
    const workflow = workflowSchema.safeParse(await yamlAt(tree, file)).data;
    if (!workflow) continue;

    for (const id of Object.keys(workflow.jobs)) jobs.push(await jobOf(tree, file, workflow, id));
  }

  const called = jobs.filter((it) => it.judgesChanges).map(({ uses }) => posix.normalize(uses));
  return jobs.map((job) => (called.includes(job.file) ? { ...job, judgesChanges: true } : job));
}

async function jobOf(tree: Tree, file: string, workflow: Workflow, id: string): Promise<Job> {
  const job = jobSchema.parse(tableOf(workflow.jobs[id]));
  const written = { ...workflow.env, ...job.env };
  const env = settingsOf(written, settingsOf(workflow.env, {}).plain);
  const usual = (key: "shell" | "working-directory"): string =>
    job.defaults?.run[key] || workflow.defaults?.run[key] || "";

  const steps = (await Promise.all(job.steps.map((step) => withComposite(tree, step)))).flat();
  const matrix = valueAt(job.strategy, "matrix");
  const systems = JSON.stringify([job["runs-on"], matrix]);

  return {
    file,
    id,
    name: job.name,
    judgesChanges: judgesChanges(workflow.on),
    onLinux: /ubuntu|linux/i.test(systems) || !/windows|macos/i.test(systems),
    deploys: job.environment !== undefined,
    condition: job.if,
    mayFail: job["continue-on-error"] === "true",
    uses: job.uses,
    env,
    secrets: env.unresolved.filter((name) => hasSecret(written[name] ?? "")),
    services: Object.entries(tableOf(job.services)).map(([name, service]) => ({
      name,
      image: textsOf(valueAt(service, "image") ?? service)[0] ?? "",
      env: settingsOf(table.parse(valueAt(service, "env")), env.plain),
      ports: textsOf(valueAt(service, "ports")),
    })),
    steps: steps.map((step) =>
      stepOf(
        {
          ...step,
          shell: step.shell || usual("shell"),
          "working-directory": step["working-directory"] || usual("working-directory"),
        },
        env.plain,
        matrix,
      ),
    ),
  };
}

function stepOf(step: WrittenStep, jobEnv: Values, matrix: unknown): Step {
  const env = settingsOf(step.env, jobEnv);
  const known = { ...jobEnv, ...env.plain };
  const asScript = (value: string): string =>
    resolved(value, known).replace(EXPRESSION, () => CI_VALUE);

  return {
    name: step.name,
    run: asScript(step.run),
    runAtNewest: asScript(step.run.replace(EXPRESSION, (it) => newestOf(it, matrix) ?? it)),
    uses: step.uses.split("@")[0] ?? "",
    ref: step.uses.split("@")[1] ?? "",
    inputs: settingsOf(step.with, known),
    choices: Object.fromEntries(
      Object.entries(step.with).map(([name, it]) => [name, choicesOf(resolved(it, known), matrix)]),
    ),
    env,
    dir: posix.join(step.run && asScript(step["working-directory"]), ".").replace(/\/$/, ""),
    shell: step.shell,
    condition: step.if,
    mayFail: step["continue-on-error"] === "true",
    hasSecret: [step.run, ...Object.values(step.with), ...Object.values(step.env)].some(hasSecret),
  };
}

function choicesOf(value: string, matrix: unknown): string[] {
  const key = /^\$\{\{\s*matrix\.([\w-]+)\s*\}\}/.exec(value)?.[1];
  if (key === undefined) return value.includes("${{") ? [] : [value];

  const rows = [matrix, valueAt(matrix, "include")].flat();
  return rows.flatMap((row) => textsOf(valueAt(row, key)));
}

function newestOf(expression: string, matrix: unknown): string | undefined {
  return choicesOf(expression, matrix)
    .filter((it) => /^\d[\d.*]*$/.test(it))
    .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))[0];
}

async function withComposite(tree: Tree, step: WrittenStep): Promise<WrittenStep[]> {
  const folder = /^[.$]\/(.*)/.exec(step.uses)?.[1];
  const file = ["action.yml", "action.yaml"].find((it) => folder && tree.has(folder, it));
  if (!folder || !file) return [step];

  const action = await yamlAt(tree, posix.join(folder, file));
  const inner = stepsSchema.parse(valueAt(action, "runs", "steps"));
  if (inner.length === 0) return [step];

  return inner.map((it) => ({
    ...it,
    name: `${step.name} ${it.name}`.trim(),
    if: [step.if, it.if].filter(Boolean).join(" && "),
    env: { ...step.env, ...it.env },
    "continue-on-error": step["continue-on-error"] || it["continue-on-error"],
  }));
}

function judgesChanges(on: unknown): boolean {
  const events = [...textsOf(on), ...Object.keys(tableOf(on))];
  const push = tableOf(valueAt(on, "push"));
  const onlyTags = "tags" in push && !("branches" in push || "branches-ignore" in push);

  return (
    on === undefined ||
    events.some((it) => it === "pull_request" || it === "merge_group") ||
    (events.includes("push") && !onlyTags)
  );
}

function settingsOf(written: Values, known: Values): Settings {
  const entries = Object.entries(written).map(([name, it]) => [name, resolved(it, known)] as const);
  const isPlain = ([, value]: readonly [string, string]): boolean => !value.includes("${{");

  return {
    plain: Object.fromEntries(entries.filter(isPlain)),
    unresolved: entries.filter((it) => !isPlain(it)).map(([name]) => name),
  };
}

function resolved(value: string, known: Values): string {
  return value.replace(/\$\{\{\s*env\.(\w+)\s*\}\}/g, (whole, name: string) =>
    Object.hasOwn(known, name) ? (known[name] ?? "") : whole,
  );
}

function hasSecret(value: string): boolean {
  return [...value.matchAll(EXPRESSION)].some(([, inner = ""]) => SECRET.test(inner));
}

/** Every scalar stays text, so that `3.10` is not `3.1`. */
async function yamlAt(tree: Tree, path: string): Promise<unknown> {
  const source = await tree.text(path);
  try {
    return parseYaml(source, { schema: "failsafe", merge: true, logLevel: "error" });
  } catch {
    return undefined;
  }
}
