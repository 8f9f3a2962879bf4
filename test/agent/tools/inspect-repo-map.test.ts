import { expect, test } from "vitest";
import { runLocal } from "../../support/local-run.js";
import { createMapper } from "../../support/mapper.js";
import { done, plan, together, write } from "../../support/project.js";
import { call } from "../../support/scripted-model.js";

const inspect = (args) => call("inspect_repo_map", args);

test("a run opens with a ranked map, and the tool follows the agent's edits", async () => {
  const script = [
    plan(["src/tax.js"]),
    write("src/tax.js", 'const { add } = require("./add.js");\nfunction withTax(net) {}\n'),
    together(
      inspect({ query: "tax" }),
      inspect({ path: "/workspace/src/add.js" }),
      inspect({ path: "test/" }),
      inspect({ path: "missing" }),
      inspect({ path: "../x" }),
    ),
    call("revert_changes"),
    done,
  ];
  const run = await runLocal({ script, context: { mapper: createMapper() } });
  const [ranked, outline, folder, ...refused] = run.results("inspect_repo_map");

  expect(run.requests[0].messages[0].text).toContain(
    "first.\nsrc/add.js (source)\n  1: exports.add = (a, b)\n  tests: test/zero.test.js\n",
  );
  expect(ranked.text).toContain(
    "first.\nsrc/tax.js (source)\n  2: function withTax(net)\n  imports: src/add.js\n",
  );
  expect(outline.text).toContain("imported by: src/tax.js, test/zero.test.js");
  expect(folder.text).toMatch(/^1 file \(1 test\)/);
  expect(refused.map(({ errorType }) => errorType)).toEqual(["not_found", "outside"]);
});

test("a run goes on without a map that cannot be made", async () => {
  const mapper = { map: () => Promise.reject(new Error("out of memory")) };
  const run = await runLocal({ script: [inspect({}), done], context: { mapper } });

  expect(run.outcome.ending.kind).toBe("unchanged");
  expect(run.results()[0].text).toContain("There is no map (out of memory). Use list_files");
});
