import { expect, test } from "vitest";
import {
  CHECK,
  commit,
  done,
  editFix,
  planFix,
  project,
  together,
  write,
} from "../support/project.js";
import { call } from "../support/scripted-model.js";
import { useWorld } from "../support/world.js";

const world = useWorld();

test("a test that the fixer disputes heads the pull request, and the check is no success", async () => {
  const joins = 'require("assert").equal(require("../src/add.js").add("a", 1), "a 1");\n';
  const tester = [
    together(
      write("test/joins.test.js", joins),
      call("submit_tests", { check: CHECK, summary: "Text is joined, says @someone." }),
    ),
  ];
  const fixer = [
    together(planFix, editFix, commit()),
    done,
    { text: "The issue is about numbers." },
  ];
  const either = ({ tools, turn }) => (tools.includes("submit_tests") ? tester : fixer)[turn];

  const files = project({}, "proof: { independent: true }");
  const { repo, pull } = await world.withPull({ files }, Array(4).fill(either));

  expect(pull.body).toMatch(
    /1 independent test disagrees.*joins\.test\.js.*Text is joined.*about numbers.*Verified/s,
  );
  expect(pull.body).toContain("0 of 1 independent test agrees.");
  expect(pull.body).toContain("The tester's part of the cost");
  expect(pull.body).not.toContain("says @someone");
  expect(repo.checkRuns).toHaveLength(1);
  expect(repo.checkRuns[0].conclusion).not.toBe("success");
});
