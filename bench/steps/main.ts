// Forge's own time for a step, from the model's reply to the next request, through one long run.
//   npx tsx bench/steps/main.ts
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { plan, shell } from "../../test/support/project.js";
import { call, type RecordedRequest, type Reply } from "../../test/support/scripted-model.js";
import { createLargeProject, FILES, openBareGit, pathOf } from "../support/large-project.js";
import { startRegistry } from "../support/registry.js";
import { ms, type Result, report } from "../support/results.js";
import { withStage } from "../support/stage.js";
import { median, timeOf } from "../support/statistics.js";
import { watchGaps } from "./gaps.js";

/** Steps 30 and 300 are each the middle of this many steps. */
const [EARLY, LATE, WINDOW] = [30, 300, 30];
const MOST_GROWTH = 1.2;
const STEPS = LATE + WINDOW / 2;

const KINDS = ["read", "edit", "command"] as const;
type Kind = (typeof KINDS)[number];

interface Sample {
  step: number;
  kind: Kind;
  forge: number;
  bare: number;
}

const kindOf = (step: number): Kind => KINDS[step % KINDS.length] ?? "read";
const fileOf = (step: number): string => pathOf((step * 31) % FILES);

/** The command is a shell's builtin, which takes no time worth subtracting. */
function replyAt(step: number): Reply {
  const path = fileOf(step);
  const line = `// Step ${step}`;

  return {
    read: call("read_file", { path }),
    edit: call("apply_patch", { path, old_text: "const used0", new_text: `${line}\nconst used0` }),
    command: shell(`echo '${line}' >> ${path}`),
  }[kindOf(step)];
}

function resultsOf(samples: readonly Sample[]): Result[] {
  const of = (kind: Kind, among = samples): number =>
    median(among.filter((it) => it.kind === kind).map((it) => it.forge));
  const bare = median(samples.filter(({ kind }) => kind !== "read").map((it) => it.bare));
  const files = `${FILES.toLocaleString("en")} files`;

  function changing(name: string, kind: Kind): Result {
    return {
      measure: `Forge's time for ${name}, ${files}`,
      forge: `${ms(of(kind))} (${(of(kind) / bare).toFixed(2)} times)`,
      baseline: `${ms(bare)}: git add -A; git write-tree`,
    };
  }

  function around(middle: number): { mean: number; read: number; bare: number } {
    const near = samples.filter(({ step }) => Math.abs(step - middle) <= WINDOW / 2);
    return {
      mean: KINDS.reduce((sum, kind) => sum + of(kind, near), 0) / KINDS.length,
      read: of("read", near),
      bare: median(near.filter(({ kind }) => kind !== "read").map((it) => it.bare)),
    };
  }
  const [early, late] = [around(EARLY), around(LATE)];

  return [
    { measure: `Forge's time for a read, ${files}`, forge: ms(of("read")) },
    changing("an edit", "edit"),
    changing("a command", "command"),
    {
      measure: `Step ${LATE} against step ${EARLY}`,
      forge: `${ms(late.mean)} against ${ms(early.mean)} (a read: ${ms(late.read)}, ${ms(early.read)})`,
      baseline: `${ms(late.bare)} against ${ms(early.bare)}`,
      target: `at most ${MOST_GROWTH} times`,
      met: late.mean <= MOST_GROWTH * early.mean,
    },
  ];
}

const registry = await startRegistry();
// A window that holds the whole run, since a conversation begun afresh would hide any growth.
const env = { npm_config_registry: registry.url, FORGE_MODEL_CONTEXT_TOKENS: "1000000" };
const budget = `budget: { steps: ${STEPS + 2}, tokens: 1000000000 }\n`;

await withStage({ script: [], env }, async (stage) => {
  const repo = await createLargeProject(stage, registry, budget);
  const lastGap = watchGaps(stage.model.url);
  const steps = Array.from({ length: STEPS }, (_, at) => at + 1);
  const samples: Sample[] = [];
  let bare: Awaited<ReturnType<typeof openBareGit>>;

  async function begin(): Promise<Reply> {
    bare = await openBareGit(stage, repo, registry);
    await bare.checkOut();
    return plan(steps.filter((step) => kindOf(step) !== "read").map(fileOf));
  }

  /** While Forge waits for its answer, bare git records a change to the same file. */
  async function afterStep(step: number, { last, turn }: RecordedRequest): Promise<void> {
    const [kind, forge] = [kindOf(step), lastGap()];
    if (turn !== step + 1 || /^Error|cannot be saved|^Exit code [^0]/m.test(last)) {
      throw new Error(`Step ${step} did not go as scripted: ${last}`);
    }

    if (kind !== "read") appendFileSync(join(bare.worktree, fileOf(step)), `// Step ${step}\n`);
    samples.push({ step, kind, forge, bare: kind === "read" ? 0 : await timeOf(bare.snapshot) });
  }

  stage.model.push(
    begin,
    replyAt(1),
    ...steps.map((step) => async (request: RecordedRequest) => {
      await afterStep(step, request);
      return replyAt(step + 1);
    }),
  );

  // The budget of steps ends the run.
  await repo.openIssue({ title: "Number the steps", body: "Say which.", labels: ["forge"] });
  const [ending] = await stage.settled(1);
  if (samples.length < STEPS)
    throw new Error(`The run ended as ${ending} after ${samples.length}.`);

  report(resultsOf(samples));
});
