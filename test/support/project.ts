// A project with one bug, and the steps with which a model mends it.
import { call } from "./scripted-model.js";

// Plain shell and node, because npm's start-up would be most of each test's time.
export const CHECK = "node check.js";

export const BUGGY = "exports.add = (a, b) => a - b;\n";
export const FIXED = "exports.add = (a, b) => a + b;\n";
export const NEW_TEST = 'require("assert").equal(require("../src/add.js").add(2, 2), 4);\n';

const RUNNER = `console.log("TAP version 13");
for (const file of require("fs").readdirSync("test")) {
  try {
    require("./test/" + file);
    console.log("ok 1 - " + file);
  } catch (error) {
    console.log("not ok 1 - " + file + "\\n  " + error.message);
    process.exitCode = 1;
  }
}
`;

/** `config` is more lines of forge.yml. */
export function project(files = {}, config = "") {
  return {
    ".github/forge.yml": `checks: [${CHECK}]\n${config}`,
    "check.js": RUNNER,
    "src/add.js": BUGGY,
    "test/zero.test.js": 'require("assert").equal(require("../src/add.js").add(1, 0), 1);\n',
    ...files,
  };
}

export const together = (...steps) => ({ calls: steps.flatMap((step) => step.calls) });

export function plan(paths = ["src/add.js", "test/add.test.js"], criteria = []) {
  const edits = paths.map((path) => ({ path, reason: "Part of the fix" }));
  return call("plan_edits", { summary: "Make add() add.", edits, criteria });
}

export const write = (path, content) => call("write_file", { path, content });
export const shell = (command) => call("run_command", { command });

export function commit(message = "Make add() add") {
  return together(
    call("plan_commit", { message }),
    call("commit_changes", { accept_risks: "They are intended." }),
  );
}

export const planFix = plan(undefined, [{ id: "C1", check: CHECK }]);
export const editFix = together(
  call("apply_patch", { path: "src/add.js", old_text: "a - b", new_text: "a + b" }),
  write("test/add.test.js", NEW_TEST),
);
export const done = { text: "add() subtracted. Now it adds." };

export const fix = [planFix, editFix, commit(), done];
