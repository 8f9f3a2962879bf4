// From the label to the first model request, with the mirror and both caches warm.
//   npx tsx bench/start/main.ts [--rounds 9]
import { parseArgs } from "node:util";
import { execa } from "execa";
import { createLargeProject, FILES, openBareGit, pathOf } from "../support/large-project.js";
import { wholeNumber } from "../support/options.js";
import { startRegistry } from "../support/registry.js";
import { ms, report } from "../support/results.js";
import { withStage } from "../support/stage.js";
import { median, timeOf } from "../support/statistics.js";

const MOST_TIMES_BARE = 2;
const MOST_WARM_UPS = 10;

const { values } = parseArgs({ options: { rounds: { type: "string", default: "9" } } });
const rounds = wholeNumber("--rounds", values.rounds, 1);

const registry = await startRegistry();
let first: { at: number; text: string } | undefined;

function script({ last }: { last: string }): { text: string } {
  first ??= { at: performance.now(), text: last };
  return { text: "Nothing needs to change." };
}

await withStage({ script, env: { npm_config_registry: registry.url } }, async (stage) => {
  const repo = await createLargeProject(stage, registry);
  let runs = 0;

  async function label(): Promise<{ time: number; mapped: boolean }> {
    const issue = await repo.openIssue({
      title: "Retry an invoice when its session header cannot be parsed",
      body: "A payment fails for good if the socket closes while the ledger is loading.",
    });
    first = undefined;

    const began = performance.now();
    await repo.label(issue.number, "forge");
    const endings = await stage.settled(++runs);
    if (!first) throw new Error(`The run asked the model nothing, and ended as ${endings.at(-1)}.`);

    const mapped = /most relevant first/.test(first.text) && !/Not read yet/.test(first.text);
    return { time: first.at - began, mapped };
  }

  // A busy machine may need several runs to map every file.
  const cold = await label();
  while (!(await label()).mapped) {
    if (runs > MOST_WARM_UPS) throw new Error("The first request never held a whole map.");
  }

  const bare = await openBareGit(stage, repo, registry);
  const times: { forge: number; bare: number }[] = [];

  for (let round = 0; round < rounds; round++) {
    await repo.push({ files: { [pathOf(round)]: `exports.round = ${round};\n` } });

    // Neither side should pay for writing out what the other left.
    await execa("sync");
    const bareTime = await timeOf(bare.checkOut);
    await bare.remove();

    await execa("sync");
    const { time } = await label();

    times.push({ forge: time, bare: bareTime });
    console.log(`Round ${round + 1}: Forge ${ms(time)}, bare ${ms(bareTime)}`);
  }

  const [forge, baseline] = [
    median(times.map((it) => it.forge)),
    median(times.map((it) => it.bare)),
  ];
  const measure = `Label to first model request, ${FILES.toLocaleString("en")} files`;

  report([
    {
      measure: `${measure}, warm`,
      forge: `${ms(forge)} (${(forge / baseline).toFixed(2)} times)`,
      baseline: `${ms(baseline)}: fetch, worktree, dependency copy`,
      target: `at most ${MOST_TIMES_BARE} times`,
      met: forge <= MOST_TIMES_BARE * baseline,
    },
    { measure: `${measure}, cold`, forge: ms(cold.time) },
  ]);
});
