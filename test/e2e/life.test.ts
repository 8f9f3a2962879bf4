// One pull request from its issue to its merge, and all that its maintainer has to read.
import { expect, test } from "vitest";
import { actionsLog } from "../support/github/index.js";
import { commit, plan, together, write } from "../support/project.js";
import { call } from "../support/scripted-model.js";
import { said, until, useWorld } from "../support/world.js";
import { answer, change } from "./revision.js";

const world = useWorld();

const total = (start, name = "count") =>
  `exports.total = (prices) => {\n  let ${name} = 0;\n  for (let i = ${start}; i < prices.length; i++) ${name} += prices[i];\n  return ${name};\n};\n`;
const tests = (...more) =>
  `const assert = require("assert");\nconst test = require("node:test");\nconst { total } = require("../src/total.js");\n\ntest("nothing costs nothing", () => assert.equal(total([]), 0));\n${more.join("")}`;
const FIRST = 'test("counts the first price", () => assert.equal(total([2, 3]), 5));\n';
const [SOURCE, TEST] = ["src/total.js", "test/total.test.js"];
const CHANGELOG = 'test -f CHANGELOG.md || { echo "error: no changelog"; exit 1; }';

/** Without what is folded or hidden. */
const open = (text) =>
  text.replace(/<details>.*?<\/details>(?:\s*<\/details>)*|<!--.*?-->/gs, "").trim();

test("a small fix is told in few words, and each later round in one comment", async () => {
  const files = {
    ".github/forge.yml": "checks: [node --test]\n",
    [SOURCE]: total(1),
    [TEST]: tests(),
  };
  const repo = await world.repository({ files });
  const shot = world.github.attach({ bytes: Buffer.from("89504e470d0a1a0a", "hex") });

  const issue = await world.label(
    repo,
    [
      call("request_human_review", { stage: "question", summary: "Is the first row a price?" }),
      plan([SOURCE, TEST], [{ id: "C1", check: `node --test ${TEST}` }]),
      together(write(SOURCE, total(0)), write(TEST, tests(FIRST)), commit("Count the first price")),
      { text: "total() began its loop at index 1, so it skipped the first price." },
    ],
    { title: "total() skips the first price", body: `The basket is short:\n\n![basket](${shot})` },
  );
  await world.waiting(repo, issue.number);
  await repo.comment(issue.number, "Yes, it is.");
  await world.run(repo);

  const [pull] = repo.pulls;
  const { number } = pull;
  expect(said(repo, issue.number).join("").length).toBeLessThanOrEqual(600);
  expect(open(pull.body).length).toBeLessThanOrEqual(1200);

  world.learner = () => ({ text: '{"verdict":"new","text":"Name a sum for what it adds up."}' });
  world.script(
    together(
      change(SOURCE, total(0, "sum"), "Rename count"),
      answer("F1", "addressed", "It is `sum` now."),
    ),
    { text: "Renamed count to sum." },
  );
  const comments = [{ path: SOURCE, line: 3, body: "It is no count. Please rename it." }];
  await repo.review(number, { state: "changes_requested", comments });
  await until("the lesson", () => said(repo, number)[0]?.includes("Forge learnt"));

  world.script(change("CHANGELOG.md", "total() counts every price.\n", "Add a changelog"), {
    text: "CI wants a changelog, so I added one.",
  });
  const log = actionsLog({ command: CHANGELOG, output: "error: no changelog" });
  const job = { name: "changelog", conclusion: "failure", log };
  await repo.reportWorkflow({ sha: pull.headSha, jobs: [job] });
  await world.run(repo, 3);
  await repo.reportWorkflow({ sha: pull.headSha, jobs: [{ ...job, conclusion: "success" }] });
  await until("green", () => said(repo, number)[1].includes("CI is green"));

  await repo.push({ files: { "NEWS.md": "News\n" } });
  await repo.comment(number, "/forge update");
  await world.run(repo, 4);

  world.script({
    text: "Yes: a refund is a negative price, and `total()` adds it like any other.",
  });
  await repo.comment(number, "/forge ask Does it handle refunds?");
  await world.run(repo, 5);

  await repo.merge(number);
  await world.dispatched(repo, issue.number);

  expect(said(repo, number)).toHaveLength(4);
  for (const text of said(repo, number)) expect(open(text).length, text).toBeLessThanOrEqual(600);
  expect(open(pull.body).length).toBeLessThanOrEqual(1200);
});
