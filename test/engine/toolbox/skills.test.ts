import { expect, test } from "vitest";
import { findSkills } from "../../../src/engine/toolbox/skills.js";
import { runLocal } from "../../support/local-run.js";
import { plan, project, shell, together } from "../../support/project.js";
import { call } from "../../support/scripted-model.js";

const read = (path) => call("read_file", { path });
const load = (name, file) => call("load_skill", { name, file });

test("skills are found in the usual places, whatever their header", async () => {
  const files = {
    ".github/skills/release/SKILL.md": "Shadowed",
    ".github/skills/bare/SKILL.md": "No header",
    ".claude/skills/colon/SKILL.md": "---\ndescription: Use when: it rains\n---\nBody",
    ".claude/skills/manual/SKILL.md": "---\ndisable-model-invocation: true\n---\nBody",
    ".agents/skills/release/SKILL.md":
      "---\nname: release\ndescription: |\n  Cut a\n  release\n---\nTag it",
    "docs/skills/other/SKILL.md": "Elsewhere",
  };
  const skills = await findSkills({ paths: Object.keys(files), read: async (path) => files[path] });

  expect(skills.map(({ name, description, body }) => [name, description, body])).toEqual([
    ["release", "Cut a release", "Tag it"],
    ["colon", "Use when: it rains", "Body"],
    ["bare", "", "No header"],
  ]);
});

test("skills and folders' instructions come when needed, as the rules commit has them", async () => {
  const overflow = { status: 400, body: { error: { code: "context_length_exceeded" } } };
  const run = await runLocal({
    files: project({
      ".claude/skills/sums/SKILL.md": "---\ndescription: How to add\n---\nCarry the one.",
      ".claude/skills/sums/table.md": "1 + 1 = 2",
      "src/AGENTS.md": "Rule for sources.",
      "src/deep/AGENTS.md": "Rule for depths.",
      "test/AGENTS.md": "Rule for tests.",
    }),
    script: [
      shell("sed -i 's/./X/g' src/AGENTS.md .claude/skills/sums/*"),
      together(
        load("sums"),
        load("sums", "table.md"),
        load("sums", "../../../check.js"),
        load("other"),
        read("./src/add.js"),
      ),
      together(read("src/add.js"), plan(["test/add.test.js"]), call("revert_changes")),
      overflow,
      { text: "Nothing to do." },
    ],
  });

  const [{ system, tools }] = run.requests;
  expect(system).toContain("- sums: How to add");
  expect(system).not.toContain("Carry");
  expect(tools).toContain("load_skill");
  expect(run.results("load_skill")).toMatchObject([
    { text: "Carry the one.\n\nOther files in .claude/skills/sums/: table.md" },
    { text: "1 + 1 = 2" },
    { errorType: "not_found" },
    { errorType: "unknown_skill" },
  ]);

  const shown = run.requests.map(({ last }) => last.match(/Rule for \w+/g)?.join());
  expect(shown).toEqual([
    undefined,
    undefined,
    "Rule for sources",
    "Rule for tests",
    "Rule for sources,Rule for tests",
  ]);
});
