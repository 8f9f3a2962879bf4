// Writes one runner's report as JSON lines: see docs/extending.md. It runs in the project's own Node.
const { appendFileSync } = require("node:fs");
const { delimiter, dirname, join } = require("node:path");

const HOOKS = dirname(__dirname);
// Tests may replace these.
const { stringify } = JSON;
const { now } = Date;

/** Takes Forge out of the environment, so that tests and all that they start do not meet it. */
function unhook() {
  const { env } = process;
  const isOurs = (entry) => entry.startsWith(`${HOOKS}/`);

  function keep(name, value) {
    if (value) env[name] = value;
    else delete env[name];
  }

  for (const name of ["PATH", "PYTHONPATH"]) {
    const entries = env[name]?.split(delimiter).filter((entry) => !isOurs(entry));
    keep(name, entries?.join(delimiter));
  }
  const option = `--require "${HOOKS}/node/preload.cjs"`;
  keep("NODE_OPTIONS", env.NODE_OPTIONS?.split(option).join("").trim());
}

/** `atExit` gets the exit code, and may add to the report. Without `end`, it is unfinished. */
function openReport(runner, { subject, atExit } = {}) {
  const path = join(HOOKS, "reports", `${now()}-${process.pid}.jsonl`);
  let waiting = "";

  function add(event) {
    waiting += `${stringify(event)}\n`;
  }

  function flush() {
    try {
      appendFileSync(path, waiting);
      waiting = "";
    } catch {
      // The report stays unfinished, which Forge notices. The tests must not.
    }
  }

  add({ event: "start", runner, subject });
  flush();
  process.on("exit", (code) => {
    atExit?.(code);
    flush();
  });

  return {
    /** Only for a hook outside the tests' process, where they cannot have replaced `fs`. */
    running(names) {
      add({ event: "running", name: names.join(" > ") });
      flush();
    },
    flush,
    test: (file, names, result) => add({ event: "test", file, name: names.join(" > "), result }),
    unloadable: (name) => add({ event: "unloadable", name }),
    end(whole = true) {
      add({ event: "end", whole });
      flush();
    },
  };
}

module.exports = { openReport, unhook };
