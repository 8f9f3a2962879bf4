// First, so that nothing in this process can reach another machine.
import "../test/support/loopback-guard.mjs";

import { messageOf } from "../src/domain/errors.js";
import { ADMIN_TOKEN } from "../test/support/forge-process.js";
import { repairRedCi } from "./acts/ci.js";
import { labelAnIssue } from "./acts/issue.js";
import { followALesson } from "./acts/memory.js";
import { reviseAfterReview } from "./acts/review.js";
import { verifyAContribution } from "./acts/verify.js";
import { type Defer, setStage } from "./stage.js";
import { heading, say } from "./terminal.js";

/** Each act goes on from where the last one ended, and throws unless what it tells is so. */
const ACTS = [
  { title: "From a labelled issue to a pull request", play: labelAnIssue },
  { title: "From a review to a new commit", play: reviseAfterReview },
  { title: "From a red check to a green one", play: repairRedCi },
  { title: "From a review to a lesson that holds", play: followALesson },
  { title: "From a contributor's pull request to its evidence", play: verifyAContribution },
];

/** Returns the address of the dashboard. */
async function perform(defer: Defer): Promise<string> {
  heading("Forge demo");
  const stage = await setStage(defer);

  for (const [index, { title, play }] of ACTS.entries()) {
    heading(`Act ${index + 1}: ${title}`);
    await play(stage);
  }
  return stage.forge.url;
}

/** From here on, an interruption is the way to end the demo, and no failure. */
async function stayOpen(url: string, interrupted: Promise<never>): Promise<void> {
  heading("The dashboard");
  say(`Open ${url} and sign in with this token:\n${ADMIN_TOKEN}`);
  say("Ctrl-C ends the demo.");
  await interrupted.catch(() => {});
}

/** Also rejects when the reader of the output has gone, as with `| head`. */
function interruption(): Promise<never> {
  return new Promise((_resolve, reject) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
      process.on(signal, () => reject(new Error(`It was stopped by ${signal}.`)));
    }
    process.stdout.on("error", reject);
  });
}

function fail(error: unknown): void {
  console.error(`\nThe demo did not finish. ${messageOf(error)}`);
  process.exitCode = 1;
}

const undos: (() => unknown)[] = [];
const interrupted = interruption();
const url = await Promise.race([perform((undo) => undos.push(undo)), interrupted]).catch(fail);
if (url && process.argv.includes("--open")) await stayOpen(url, interrupted);
else if (url) say("To see these runs in the dashboard: npm run demo -- --open");

for (let undo = undos.pop(); undo; undo = undos.pop()) {
  await Promise.resolve().then(undo).catch(fail);
}

if (!process.exitCode) say("That is the end. Forge has stopped, and the demo's files are removed.");
process.stdout.write("", () => process.exit());
