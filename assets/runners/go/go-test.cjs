// Runs `go test` with -json, reports its events, and prints what the command would have printed.
const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { createInterface } = require("node:readline");
const { openReport, unhook } = require("../shared/report.cjs");

const RESULTS = { pass: "passed", fail: "failed", skip: "skipped" };
const RUNS_NO_TESTS = /^--?(?:c|n|h|help|list|bench|fuzz)(?:=|$)/;
const FRAMING = /^=== (?:RUN|PAUSE|CONT|NAME) /;

function main([go, ...args]) {
  const flags = [...(process.env.GOFLAGS ?? "").split(" "), ...args];
  const has = (pattern) => flags.some((flag) => pattern.test(flag));
  unhook();
  if (has(RUNS_NO_TESTS)) return follow(spawn(go, args, { stdio: "inherit" }));

  const wantsJson = has(/^--?json(?:=true)?$/);
  const report = openReport("go");
  const reader = readEvents(report, {
    print: wantsJson ? () => {} : (text) => process.stdout.write(text),
    isVerbose: has(/^--?(?:test\.)?v(?:=true)?$/),
  });

  // -C must be the first flag, before or after "test".
  const at = args[0] === "-C" || args[1] === "-C" ? 3 : args[1]?.startsWith("-C=") ? 2 : 1;
  const withJson = [...args.slice(0, at), "-json", ...args.slice(at)];
  const child = spawn(go, withJson, { stdio: ["inherit", "pipe", "inherit"] });

  if (wantsJson) child.stdout.pipe(process.stdout);
  createInterface({ input: child.stdout }).on("line", reader.read);
  child.on("close", (_code, signal) => signal || report.end(reader.isWhole()));
  follow(child);
}

function follow(child) {
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill(signal));
  child.on("close", (code, signal) => {
    process.exitCode = code ?? 128 + constants.signals[signal];
  });
}

function readEvents(report, { print, isVerbose }) {
  /** Packages run side by side, and each is printed when it ends. */
  const packages = new Map();
  let isWhole = true;

  function endTest(state, { Package, Test }, result) {
    const lines = state.running.get(Test) ?? [];
    state.running.delete(Test);
    report.test(undefined, [Package, Test], result);
    report.flush();
    if (result !== "failed") return;

    const heading = lines.findIndex((line) => line.trimStart().startsWith("--- FAIL: "));
    if (heading > 0) lines.unshift(...lines.splice(heading, 1));
    state.text += lines.join("");
    state.hasFailure = true;
  }

  function endPackage(state, { Package, Action }) {
    // Tests that run beside one that panics, or wait their turn, have not failed.
    const isOthersPanic = state.hasFailure && /^panic: .*\[recovered/m.test(state.text);

    for (const Test of [...state.running.keys()]) {
      if (!isOthersPanic && !state.paused.has(Test)) endTest(state, { Package, Test }, "failed");
      isWhole = false;
    }
    if (Action === "fail") {
      if (/ \[(?:build|setup) failed\]$/m.test(state.last)) report.unloadable(Package);
      else if (!state.hasFailure) report.test(undefined, [Package], "failed");
      if (/^panic: /m.test(state.text)) isWhole = false;
    }

    print(state.text + state.last);
    packages.delete(Package);
  }

  function addOutput(state, { Test, Output }) {
    const lines = state.running.get(Test);

    if (!Test && /^(?:ok {2}|FAIL|\? {3})\t/.test(Output)) state.last += Output;
    else if (isVerbose) state.text += Output;
    else if (lines && !FRAMING.test(Output)) lines.push(Output);
    else if (!lines && Output !== "PASS\n") state.text += Output;
  }

  function read(line) {
    const event = parse(line);
    if (!event?.Package) return print(event ? (event.Output ?? "") : `${line}\n`);

    const state = packages.get(event.Package) ?? {
      running: new Map(),
      paused: new Set(),
      text: "",
      last: "",
    };
    packages.set(event.Package, state);

    if (/^(?:run|cont)$/.test(event.Action)) report.running([event.Package, event.Test]);

    if (event.Action === "run") state.running.set(event.Test, []);
    else if (event.Action === "pause") state.paused.add(event.Test);
    else if (event.Action === "cont") state.paused.delete(event.Test);
    else if (event.Action === "output") addOutput(state, event);
    else if (RESULTS[event.Action] && event.Test) endTest(state, event, RESULTS[event.Action]);
    else if (RESULTS[event.Action]) endPackage(state, event);
  }

  return { read, isWhole: () => isWhole && packages.size === 0 };
}

function parse(line) {
  try {
    return line.startsWith("{") ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}

main(process.argv.slice(2));
