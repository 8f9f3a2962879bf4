// Adds a reporter to the running Vitest. One on the command line would replace the config's own.
const { pathToFileURL } = require("node:url");
const { openReport, unhook } = require("../shared/report.cjs");

const RESULTS = { pass: "passed", fail: "failed" };

module.exports = function hookVitest(folder) {
  // Vitest's instance is not exported, but its sequencer is, and is asked before any test runs.
  import(pathToFileURL(`${folder}/dist/node.js`).href).then(
    ({ BaseSequencer }) => {
      const { sort } = BaseSequencer.prototype;

      BaseSequencer.prototype.sort = function (...args) {
        BaseSequencer.prototype.sort = sort;
        this.ctx.reporters?.push(reporterFor(this.ctx));
        return sort.apply(this, args);
      };
    },
    () => {},
  );
  unhook();
};

function reporterFor(vitest) {
  const report = openReport("vitest");
  let [isWhole, hasEnded] = [true, false];

  function visit(file, task, around) {
    const names = [...around, task.name];
    const state = task.result?.state;

    if (!task.tasks) {
      if (task.mode === "run" && !RESULTS[state] && state !== "skip") isWhole = false;
      return report.test(file, names, RESULTS[state] ?? "skipped");
    }

    for (const child of task.tasks) visit(file, child, names);
    if (state !== "fail" || !task.result.errors?.length) return;

    if (around.length === 0 && task.tasks.length === 0) report.unloadable(task.name);
    else report.test(file, names, "failed");
  }

  function end() {
    if (hasEnded) return;
    hasEnded = true;

    // One file may run in several projects, and must count its occurrences in the same order.
    const project = (file) => file.projectName ?? "";
    const files = [...vitest.state.getFiles()].sort((a, b) => project(a).localeCompare(project(b)));
    for (const file of files) visit(file.filepath, file, []);

    for (const error of vitest.state.getUnhandledErrors()) {
      const [message] = String(error?.message ?? error).split("\n");
      report.test(error?.VITEST_TEST_PATH, ["Unhandled error", message], "failed");
    }
    report.end(isWhole && !vitest.isCancelling);
  }

  // The first is Vitest 3's name, the second that of earlier versions.
  return { onTestRunEnd: end, onFinished: end };
}
