import { expect, test } from "vitest";
import { ciHintSchema } from "../../../src/app/intake/ci-triggers.js";
import { CI_EVENTS, hintOf } from "../../../src/server/webhooks/ci-triggers.js";
import { triggerOf } from "../../../src/server/webhooks/triggers.js";
import { EXAMPLES, examplesOf } from "./examples.js";

test.each(CI_EVENTS)("each sample of %s names its commit, and whether it failed", (event) => {
  const samples =
    event === "status" ? EXAMPLES.filter((it) => it.name === event) : examplesOf(event);
  expect(samples.length).toBeGreaterThan(0);

  for (const sample of samples) {
    const subject = sample.payload[sample.name] ?? sample.payload;

    expect(ciHintSchema.parse(hintOf(sample))).toMatchObject({
      sha: subject.head_sha ?? subject.sha,
      failed: !event.endsWith("rerequested") && (subject.conclusion ?? subject.state) === "failure",
    });
  }
});

test("a label on a pull request counts only from a person", () => {
  const [example] = examplesOf("pull_request.labeled");
  expect(triggerOf(example)).toMatchObject({ type: "pull_labelled", label: "bug" });

  example.payload.sender.type = "Bot";
  expect(triggerOf(example)).toBeUndefined();
});
