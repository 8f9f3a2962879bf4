// Every Node process of a command loads this. It leaves all alone but a test runner's.
const { readFileSync, realpathSync } = require("node:fs");
const { isMainThread } = require("node:worker_threads");

const VITEST = /^(.*\/node_modules\/vitest)\/(?:vitest\.mjs|dist\/cli\.js)$/;
const MOCHA = /^(.*\/node_modules\/mocha)\/(?:bin\/_?mocha|lib\/cli\/cli)(?:\.c?js)?$/;
const JEST = /\/node_modules\/(?:jest|jest-cli|react-scripts|@craco\/craco|react-app-rewired)\//;
const AVA = /\/node_modules\/ava\/(?:entrypoints\/)?cli\.m?js$/;
const IMPORTS_NODE_TEST = /(?:from|require\s*\(|import\s*\()\s*["']node:test["']/;
const STARTS_NODE_TEST = /\brun\b[^{}]{0,200}\}\s*(?:from|=\s*require\s*\()\s*["']node:test["']/;

function hook(main) {
  const vitest = VITEST.exec(main)?.[1];
  const mocha = MOCHA.exec(main)?.[1];

  if (process.env.NODE_TEST_CONTEXT) hookNodeTest(main, true);
  else if (vitest) require("./vitest.cjs")(vitest);
  else if (mocha) require("./mocha.cjs")(mocha);
  else if (JEST.test(main)) require("./jest.cjs")();
  else if (AVA.test(main)) askForTap();
  else if (!main.includes("/node_modules/") && !process.execArgv.includes("--test")) {
    hookNodeTest(main, false);
  }
}

/** AVA has no hook for a reporter, and TAP is its only output that names every test. */
function askForTap() {
  if (!process.argv.includes("--tap") && !process.argv.includes("-t"))
    process.argv.splice(2, 0, "--tap");
}

/** `node --test` runs each file in a process of its own, which is where it is watched. */
function hookNodeTest(main, isTestFile) {
  const source = readFileSync(main, "utf8");
  const declaresTests = IMPORTS_NODE_TEST.test(source) && !STARTS_NODE_TEST.test(source);
  if (isTestFile || declaresTests) require("./node-test.cjs")(main, declaresTests);
  else require("./early-exit.cjs").watchScript(main);
}

try {
  if (isMainThread && process.argv[1]) hook(realpathSync(process.argv[1]));
} catch {
  // No script, or a runner of another make: its output is read instead.
}
