import { expect, test } from "vitest";
import { triggerSchema } from "../../../src/app/intake/trigger.js";
import { triggerOf } from "../../../src/server/webhooks/triggers.js";
import { EXAMPLES, examplesOf, isSubscribed, saying } from "./examples.js";

const COMMENT_EVENTS = [
  ["issue_comment.created", "issue_comment"],
  ["pull_request_review.submitted", "review"],
  ["pull_request_review_comment.created", "review_comment"],
];

test("every sample's trigger survives being stored, and names its repository and sender", () => {
  const subscribed = EXAMPLES.filter(isSubscribed).map((it) => saying("/forge status", it));
  const recognised = subscribed.filter((example) => triggerOf(example));
  expect(recognised.length).toBeGreaterThan(20);

  for (const example of recognised) {
    const { repository, installation, sender, issue, pull_request } = example.payload;
    const trigger = triggerOf(example);

    expect(triggerSchema.parse(JSON.parse(JSON.stringify(trigger)))).toEqual(trigger);
    expect(trigger).toMatchObject({
      number: (issue ?? pull_request).number,
      sender: sender.login,
      repository: {
        id: String(repository.id),
        name: repository.full_name,
        installationId: String(installation.id),
        cloneUrl: repository.clone_url,
      },
    });
  }
});

test.each([
  ["issues.labeled", { type: "issue_labelled", via: "labeled", labels: ["bug"] }],
  ["issues.opened", { type: "issue_labelled", via: "opened", labels: ["bug"] }],
  ["issues.unlabeled", { type: "label_removed", label: "bug" }],
  ["pull_request.unlabeled", { type: "label_removed", label: "bug" }],
  ["pull_request.closed", { type: "closed", pull: true, merged: false }],
])("%s is recognised", (event, expected) => {
  for (const example of examplesOf(event)) expect(triggerOf(example)).toMatchObject(expected);
});

test("an issue that is opened without a label asks for nothing", () => {
  const [example] = examplesOf("issues.opened");
  example.payload.issue.labels = [];

  expect(triggerOf(example)).toBeUndefined();
});

test.each(COMMENT_EVENTS)("%s is a command only when it holds one", (event, kind) => {
  for (const example of examplesOf(event)) {
    const { id, node_id } = example.payload.comment ?? example.payload.review;

    expect(triggerOf(saying("Be brief", example)).type).toBe("remark");
    expect(triggerOf(saying("/forge revise Be brief", example))).toMatchObject({
      command: { name: "revise", text: "Be brief" },
      comment: { kind, id: String(id), nodeId: node_id },
    });
  }
});

test("a command freezes the text of an issue, and not that of a pull request", () => {
  const example = saying("/forge run", examplesOf("issue_comment.created")[0]);
  const { issue } = example.payload;
  expect(triggerOf(example).issue).toMatchObject({ title: issue.title, body: issue.body });

  issue.pull_request = { url: issue.url };
  expect(triggerOf(example)).not.toHaveProperty("issue");
});

test("a bot's plain words ask for nothing, nor do the orders of one that could pass for a person", () => {
  const fromBot = (event, body = "/forge run", login = "renovate[bot]") => {
    const example = saying(body, examplesOf(event)[0]);
    Object.assign(example.payload.sender, { type: "Bot", login });
    return triggerOf(example)?.type;
  };

  expect(fromBot("issues.labeled")).toBe("issue_labelled");
  expect(fromBot("issue_comment.created")).toBe("command");
  expect(fromBot("issue_comment.created", "@forge please fix this")).toBeUndefined();
  expect(fromBot("issue_comment.created", "/forge run", "Helper")).toBeUndefined();
  expect(fromBot("pull_request.closed")).toBe("closed");
});

test("a delivery that names no installation asks for nothing", () => {
  const [example] = examplesOf("issues.labeled");
  delete example.payload.installation;

  expect(triggerOf(example)).toBeUndefined();
});
