// An exit with 0 while a module is being imported keeps every later test from running.
const { basename, relative } = require("node:path");
const { openReport } = require("../shared/report.cjs");

const OF_TESTS = /(?:^|[/._-])(?:tests?|specs?)[/._-]/;

/** The stack frame, if the top level of another module than `file` is calling process.exit(). */
function importThatExits(file) {
  const frames = String(new Error().stack).split("\n");
  const at = frames.findLastIndex((frame) => frame.includes("at process.exit "));
  const [caller = "", loader = ""] = at < 0 ? [] : frames.slice(at + 1);

  const isImport = /Module\._compile|ModuleJob\.run/.test(loader);
  return isImport && !caller.includes(`/${basename(file)}:`) ? caller : undefined;
}

/** A script of tests that uses no runner gets a report only if other code than tests ends it so. */
function watchScript(file) {
  const folder = process.cwd();
  if (!OF_TESTS.test(relative(folder, file))) return;

  process.on("exit", (code) => {
    const caller = code === 0 && importThatExits(file)?.replace(folder, "");
    if (caller && !OF_TESTS.test(caller) && !caller.includes("/node_modules/")) {
      openReport("the script", { subject: file });
    }
  });
}

module.exports = { importThatExits, watchScript };
