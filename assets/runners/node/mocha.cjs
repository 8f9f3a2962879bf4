// Listens to Mocha's runner, whatever the reporter. Runners that tests make are left alone.
const { openReport, unhook } = require("../shared/report.cjs");

const RESULTS = { pass: "passed", fail: "failed", pending: "skipped" };

/** Mocha has `titlePath` only since version 4. A test from a parallel worker has no real parents. */
function titlesOf(test) {
  if (test.titlePath) return test.titlePath();

  const { parent, title, root } = test;
  return root || !parent ? [] : [...titlesOf(parent), title];
}

module.exports = function hookMocha(folder) {
  const loaded = require(folder);
  const Mocha = loaded.default ?? loaded;
  const { loadFilesAsync } = Mocha.prototype;
  const { emit } = Mocha.Runner.prototype;
  let report;
  let runner;
  let [reported, hasFailure] = [0, false];

  // Mocha may first start itself again in another process, so not before it loads the tests.
  function start() {
    report ??= openReport("mocha", { atExit });
    unhook();
  }

  // A file that cannot be loaded ends the run before it starts, and the output says which.
  function atExit(code) {
    if (!runner && code !== 0) report.end(false);
  }

  function hear(event, test) {
    if (event === "end") report.end(!hasFailure || reported >= runner.total);
    if (!RESULTS[event]) return;

    if (test.type !== "hook") reported++;
    hasFailure ||= event === "fail";
    report.test(test.file ?? test.parent?.file, titlesOf(test), RESULTS[event]);
  }

  Mocha.prototype.loadFilesAsync = function (...args) {
    Mocha.prototype.loadFilesAsync = loadFilesAsync;
    start();
    return loadFilesAsync.apply(this, args);
  };

  Mocha.Runner.prototype.emit = function (event, ...args) {
    if (event === "start") {
      Mocha.Runner.prototype.emit = emit;
      runner = this;
      start();
      for (const name of ["end", ...Object.keys(RESULTS)]) {
        runner.prependListener(name, (test) => hear(name, test));
      }
    }
    return emit.call(this, event, ...args);
  };
};
