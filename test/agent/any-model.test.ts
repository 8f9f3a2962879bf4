import { expect, test } from "vitest";
import { runLocal } from "../support/local-run.js";
import { plan, together, write } from "../support/project.js";

const chunk = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });
const reading = (id, path) => ({
  id,
  type: "function",
  function: { name: "read_file", arguments: JSON.stringify({ path }) },
});

test("a run survives a provider's oddities and a crash, and ends when the credit does", async () => {
  // Reasoning, a signature, two calls with one id, the wrong finish reason and no usage.
  const signed = {
    ...reading("same", "src/add.js"),
    extra_content: { google: { thought_signature: "sig" } },
  };
  const odd = {
    events: [
      chunk({ reasoning_content: "Look " }),
      chunk({ reasoning_content: "first." }),
      chunk(
        {
          tool_calls: [
            { ...signed, index: 0 },
            { ...reading("same", "check.js"), index: 1 },
          ],
        },
        "stop",
      ),
    ],
  };
  const dropped = { events: [chunk({ content: "I am do" })], end: "drop" };
  const cutOff = { ...together(plan(), write("src/add.js", "half")), cutOff: true };
  const broke = {
    status: 429,
    body: { error: { type: "insufficient_quota", message: "No credit." } },
  };

  const crashed = await runLocal({
    script: [odd, dropped, cutOff, broke],
    crashBefore: ({ type }) => type === "model_failed",
  });
  const run = await crashed.resume({ script: [broke] });

  const [, , reply, first, second] = run.requests.at(-1).body.messages;
  expect(reply).toMatchObject({ reasoning_content: "Look first.", tool_calls: [signed, {}] });
  expect([first.tool_call_id, second.tool_call_id]).toEqual(reply.tool_calls.map(({ id }) => id));
  expect([first.content, second.content]).toEqual([
    expect.stringContaining("a - b"),
    expect.stringContaining("readdirSync"),
  ]);

  expect(run.eventsOf("model_retried")).toHaveLength(1);
  expect(run.requests.at(-1).last.match(/hit the output limit/g)).toHaveLength(2);
  expect(run.outcome).toMatchObject({
    ending: { kind: "failed", reason: "model", detail: expect.stringContaining("No credit.") },
    spent: { steps: 2, estimatedSteps: 1, unpricedSteps: 2 },
  });
  expect(run.outcome.plan).toBeUndefined();
});
