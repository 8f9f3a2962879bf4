// A backlog of reviewers' remarks, learnt from job by job with a model that finds no lesson.
import { pino } from "pino";
import { learnFromFeedback } from "../../src/app/memory/from-feedback.js";
import { openStore } from "../../src/store/open.js";
import { recordFeedback } from "../../src/store/queries/feedback.js";
import { touchMemory } from "../../src/store/queries/lessons-repositories.js";
import { createRedactor } from "../../src/text/redact.js";
import { ms, type Result } from "../support/results.js";
import { scratchDir } from "../support/scratch.js";

const MOST_CALLS = 5;
const MOST_CHARACTERS = 20_000;

export async function learning(counts: readonly number[]): Promise<Result[]> {
  const log = pino({ level: "silent" });
  const store = await openStore({ dataDir: scratchDir(), log });
  const results: Result[] = [];

  for (const count of counts) {
    const repository = { id: `r${count}`, name: `acme/r${count}`, installationId: "1" };
    await touchMemory(store.db, repository);

    for (let at = 0; at < count; at++) {
      const words = `${at} ${"word ".repeat(400)}`;
      await recordFeedback(store.db, [
        {
          ...{ runId: repository.id, itemId: `F${at}`, repositoryId: repository.id, pullNumber: 1 },
          ...{ source: "thread", author: "writer", outcome: "addressed", reply: "" },
          ...{ url: `https://example.invalid/${at}`, text: words, words },
        },
      ]);
    }

    const jobs: number[][] = [];
    async function complete({ system, messages }): Promise<object> {
      jobs.at(-1)?.push(system.length + messages[0].text.length);
      const usage = { inputTokens: 1, outputTokens: 1 };
      return { ok: true, reply: { text: '{"verdict":"none"}', usage } };
    }
    const services = { store, log, model: { complete }, redactor: createRedactor([]) };

    const start = performance.now();
    while (jobs.at(-1)?.length !== 0) {
      jobs.push([]);
      await learnFromFeedback(services, repository, new AbortController().signal);
    }

    const calls = Math.max(...jobs.map((it) => it.length));
    const size = Math.max(...jobs.flat());
    results.push({
      measure: `A learning job, with ${count.toLocaleString("en")} remarks of 2 kB waiting`,
      forge: `${calls} calls of ${size} characters; all ${jobs.length - 1} jobs in ${ms(performance.now() - start)}`,
      target: `at most ${MOST_CALLS} of ${MOST_CHARACTERS.toLocaleString("en")}`,
      met: calls <= MOST_CALLS && size <= MOST_CHARACTERS,
    });
  }

  await store.close();
  return results;
}
