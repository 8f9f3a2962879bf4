import { expect } from "vitest";
import { learnFromFeedback } from "../../../src/app/memory/from-feedback.js";
import { feedbackToLearnFrom, recordFeedback } from "../../../src/store/queries/feedback.js";
import { touchMemory } from "../../../src/store/queries/lessons-repositories.js";
import { createRedactor } from "../../../src/text/redact.js";
import { bothDatabases, log } from "../../store/stores.js";

const testOnBoth = bothDatabases();

testOnBoth("300 remarks cost a learning job five calls, and the rest wait", async (store) => {
  const repository = { id: "crowded", name: "acme/crowded", installationId: "1" };
  await touchMemory(store.db, repository);
  await recordFeedback(
    store.db,
    Array.from({ length: 300 }, (_, at) => ({
      ...{ runId: "crowded", itemId: `F${at}`, repositoryId: repository.id, pullNumber: 1 },
      ...{ source: "thread", author: "maintainer", outcome: "addressed", reply: "" },
      ...{ text: "", words: `Rename number ${at}.` },
    })),
  );

  const sizes = [];
  async function complete({ messages }) {
    sizes.push(messages[0].text.match(/^# Remark/gm).length);
    const usage = { inputTokens: 1, outputTokens: 1 };
    return { ok: true, reply: { text: '{"remarks":[]}', usage } };
  }
  const services = { store, log, model: { complete }, redactor: createRedactor([]) };
  await learnFromFeedback(services, repository, new AbortController().signal);

  expect(sizes).toEqual([20, 20, 20, 20, 20]);
  expect(await feedbackToLearnFrom(store.db, repository.id)).toHaveLength(200);
});
