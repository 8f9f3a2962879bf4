// Reads what the hooks in assets/runners/ write: one JSON object on each line.
import { z } from "zod";
import { MAX_ENTRIES, testStatusSchema } from "../../domain/ledger.js";
import type { TestProgress } from "../../domain/test-output.js";
import { relativePath } from "../../ecosystems/shared/output/paths.js";
import { type Account, emptyAccount, TOO_LARGE } from "./account.js";

const eventSchema = z.discriminatedUnion("event", [
  z.object({ event: z.literal("start"), runner: z.string(), subject: z.string().optional() }),
  z.object({ event: z.literal("running"), name: z.string() }),
  z.object({
    event: z.literal("test"),
    file: z.string().nullish(),
    name: z.string(),
    result: testStatusSchema,
  }),
  z.object({ event: z.literal("unloadable"), name: z.string() }),
  z.object({ event: z.literal("end"), whole: z.boolean() }),
]);
type HookEvent = z.infer<typeof eventSchema>;

export interface EventReader {
  push(line: string): void;
  progress(): TestProgress;
  finish(): Account;
}

export function createEventReader(root: string): EventReader {
  const account = emptyAccount();
  const runners = new Set<string>();
  /** The run that has started and not ended, in words. */
  let running: string | undefined;
  /** Its tests that have started and not ended, the latest last. */
  const begun = new Set<string>();
  let isMalformed = false;
  let overflowed = false;

  function abandon(): void {
    if (running)
      account.problems.push({ kind: "unfinished", message: `${running} did not finish` });
    running = undefined;
  }

  function read(event: HookEvent): void {
    switch (event.event) {
      case "start": {
        const { runner, subject } = event;
        abandon();
        begun.clear();
        runners.add(runner);
        running = subject ? `${runner} in ${relativePath(subject, root)}` : runner;
        break;
      }
      case "running":
        begun.delete(event.name);
        if (begun.size < MAX_ENTRIES) begun.add(event.name);
        break;
      case "test": {
        begun.delete(event.name);
        const file = event.file ? relativePath(event.file, root) : undefined;
        const name = event.name === event.file ? relativePath(event.name, root) : event.name;
        account.tests.push({ file, name: name.replaceAll(`${root}/`, ""), result: event.result });
        break;
      }
      case "unloadable":
        account.unloadable.push(relativePath(event.name, root));
        break;
      case "end":
        if (running && !event.whole) {
          const message = `${running} stopped before it had run every test`;
          account.problems.push({ kind: "stopped_early", message });
        }
        running = undefined;
        begun.clear();
    }
  }

  return {
    push(line) {
      const { tests, unloadable, problems } = account;
      overflowed ||= tests.length + unloadable.length + problems.length >= MAX_ENTRIES;
      if (line === "" || overflowed) return;

      const event = parse(line);
      if (event) read(event);
      else isMalformed = true;
    },

    progress: () => ({
      passed: account.tests.filter(({ result }) => result === "passed").length,
      running: [...begun].at(-1),
      last: account.tests.at(-1)?.name,
    }),

    finish() {
      abandon();
      if (overflowed) account.problems.push(TOO_LARGE);
      if (isMalformed) {
        account.problems.push({
          kind: "malformed_report",
          message: "a runner's report is damaged",
        });
      }
      return { ...account, runners: [...runners] };
    },
  };
}

function parse(line: string): HookEvent | undefined {
  try {
    return eventSchema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}
