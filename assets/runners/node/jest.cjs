// Reads the results as Jest adds them up. Options would replace the config's reporters, or clash
// with the command's own.
const Module = require("node:module");
const { relative } = require("node:path");
const { openReport, unhook } = require("../shared/report.cjs");

const SCHEDULER = /\/@jest\/core\/build\/(?:index|TestScheduler)\.js$/;

module.exports = function hookJest() {
  const load = Module._load;

  Module._load = function (request, parent, ...rest) {
    const loaded = load.call(this, request, parent, ...rest);
    if (request !== "@jest/test-result" || !SCHEDULER.test(parent?.filename)) return loaded;

    // A wrapper such as react-scripts starts Jest in another process, so not before now.
    unhook();
    return { ...loaded, makeEmptyAggregatedTestResult: watching(loaded) };
  };
};

function watching({ makeEmptyAggregatedTestResult }) {
  const folder = process.cwd();

  return () => {
    const all = makeEmptyAggregatedTestResult();
    const report = openReport("jest", { atExit: () => write(report, all, folder) });
    return all;
  };
}

function write(report, all, folder) {
  // One file may run in several projects, and must count its occurrences in the same order.
  const project = (file) => file.displayName?.name ?? "";
  const files = [...all.testResults].sort((a, b) => project(a).localeCompare(project(b)));

  for (const { testFilePath: file, testResults, testExecError } of files) {
    const name = relative(folder, file);

    for (const { ancestorTitles, title, status } of testResults) {
      const result = status === "passed" || status === "failed" ? status : "skipped";
      report.test(file, [name, ...ancestorTitles, title], result);
    }
    if (testExecError && testResults.length === 0) report.unloadable(name);
    else if (testExecError) report.test(file, [name], "failed");
  }

  if (files.length >= all.numTotalTestSuites) report.end();
  else if (all.numFailedTests > 0) report.end(false);
}
