import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { progressPrinter } from "../src/cli/local/progress.js";
import type { RunEvent } from "../src/domain/events.js";
import { until } from "../test/support/forge-process.js";
import type { Stage } from "./stage.js";
import { markdown, panel } from "./terminal.js";

const POLL_MS = 250;

/**
 * Prints the next run's progress until it ends, and returns its events. Throws unless it pushed a
 * commit that it had verified. `subject` is the issue or pull request where Forge explains that.
 */
export async function followRun(stage: Stage, subject: number): Promise<RunEvent[]> {
  const { forge, repo, followed } = stage;
  const findRun = async (wanted: (id: string) => boolean) =>
    (await forge.api("/api/runs")).findLast((run: { id: string }) => wanted(run.id));

  const { id } = await until("a run to start", () => findRun((it) => !followed.has(it)));
  followed.add(id);

  const print = progressPrinter(process.stdout);
  let events: RunEvent[] = [];
  let state = "queued";
  console.log();

  // Forge's own budget bounds this wait.
  while (state === "queued" || state === "running") {
    await sleep(POLL_MS);
    ({ state } = await findRun((it) => it === id));

    const shown = events.length;
    events = await forge.api(`/api/runs/${id}/events`);
    for (const event of events.slice(shown)) print(event);
  }

  if (!pushedVerified(events)) {
    panel(`The last comment on #${subject}`, markdown(repo.comments(subject).at(-1)?.body ?? ""));
    assert.fail("The run did not push a verified commit.");
  }
  return events;
}

function pushedVerified(events: RunEvent[]): boolean {
  const evidence = events.findLast((event) => event.type === "verification_finished")?.evidence;
  const pushed = events.findLast((event) => event.type === "pushed");

  return evidence?.verdict === "verified" && evidence.commit === pushed?.commit;
}
