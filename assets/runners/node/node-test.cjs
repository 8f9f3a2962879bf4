// Listens to the events of one test file. A reporter would replace the usual one, clashes with the
// project's own, and on Node 20 is not told which file a test ran in.
const { createHook } = require("node:async_hooks");
const { openReport, unhook } = require("../shared/report.cjs");
const { importThatExits } = require("./early-exit.cjs");

module.exports = function hookNodeTest(file, declaresTests) {
  const report = openReport("node:test", { subject: file, atExit });
  const titles = [];
  let root;
  let [declared, reported] = [0, 0];
  let [hasFailure, hasEnded] = [false, false];

  function listen(events) {
    events.on("test:enqueue", () => declared++);
    events.on("test:start", ({ nesting, name }) => titles.splice(nesting, titles.length, name));
    events.on("test:pass", (test) => record(test, "passed"));
    events.on("test:fail", (test) => record(test, "failed"));
  }

  function record({ nesting, name, skip, todo, details }, outcome) {
    const isSet = (flag) => flag !== undefined && flag !== false;
    const result = isSet(skip) || isSet(todo) ? "skipped" : outcome;
    const onlySumsUp = result === "passed" || details.error?.failureType === "subtestsFailed";

    reported++;
    hasFailure ||= result === "failed";
    if (details.type === "suite" && onlySumsUp) return;
    report.test(file, [...titles.slice(0, nesting), name], result);
  }

  function atExit(code) {
    if (code === 0 && importThatExits(file)) return;

    if (declared === 0 && declaresTests && code !== 0) report.unloadable(file);
    // As for Node, a script without tests is a test itself.
    else if (declared === 0 && !declaresTests)
      report.test(file, [file], code ? "failed" : "passed");
    else if (code !== 0 && !hasFailure) report.test(file, [file], "failed");

    const isWhole = declared === 0 ? code !== 0 || !declaresTests : reported >= declared;
    if (hasEnded || isWhole) report.end();
  }

  // Each test is an asynchronous resource. The first is the root, which owns the events.
  const watch = createHook({
    init(_id, type, _trigger, resource) {
      if (type !== "Test") return;

      root ??= resource;
      if (!root.reporter) return;
      watch.disable();
      listen(root.reporter);
    },
  }).enable();

  // Not emitted after process.exit().
  process.once("beforeExit", () => {
    hasEnded = true;
  });
  unhook();
};
