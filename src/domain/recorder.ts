import type { RunEvent, RunEventBody, Start } from "./events.js";
import type { Attachment, EventLog } from "./ports.js";
import { foldEvent, foldEvents } from "./run-fold.js";
import type { RunState } from "./run-state.js";
import type { Task } from "./task.js";

/** Writes a run's log, and keeps its state in step with what has been stored. */
export interface Recorder {
  readonly state: RunState;
  /** Stores whatever is staged and then these events, in one transaction. */
  record(...bodies: RunEventBody[]): Promise<void>;
  /** Holds an event for the next `record`, so that an effect is stored with its call's result. */
  stage(body: RunEventBody): void;
  /** Holds bytes for the next `record`, and returns the name that they will have. */
  attach(kind: string, bytes: Buffer): string;
  readAttachment(name: string): Promise<Buffer | undefined>;

  /** A recorder for one call, whose staged events no call beside it can store. */
  forCall(): CallRecorder;
  /** Begins a child's part of the log, which reads as a run of its own, under the child's name. */
  forChild(role: string, task: Task, start: Start): Promise<Recorder>;
  /** The same under a name that the caller chooses. If the log has that part, it goes on. */
  forAgent(agent: string, task: Task, start: Start): Promise<Recorder>;
}

export interface CallRecorder extends Recorder {
  /** The call's last `record`. What an overdue call stages after it goes with the next one. */
  finish(body: RunEventBody): Promise<void>;
}

export type EventListener = (event: RunEvent, state: RunState) => void | Promise<void>;

interface Batch {
  bodies: RunEventBody[];
  attachments: Attachment[];
}

/** What all recorders of a run share. */
interface Writer {
  write(agent: string, batch: Batch): Promise<RunEvent[]>;
  read(agent: string): Promise<RunEvent[]>;
  nextNumber(): number;
  readAttachment(name: string): Promise<Buffer | undefined>;
}

export function createRecorder(log: EventLog, state: RunState, listener?: EventListener): Recorder {
  let stored: Promise<RunEvent[]> = Promise.resolve([]);
  let lastNumber = 0;

  const writer: Writer = {
    async write(agent, { bodies, attachments }) {
      // One at a time. After a failure all fail, since later events may build on the lost ones.
      stored = stored.then(async () => {
        const named = bodies.map((body) => ({ ...body, agent }));
        const events = await log.append(named, attachments);
        for (const event of events) foldEvent(state, event);
        return events;
      });

      const events = await stored;
      for (const event of events) await listener?.(event, state);
      return events;
    },

    read: async (agent) => (await log.read()).filter((event) => event.agent === agent),

    nextNumber() {
      // Each number comes with an event of its own, so they stay unique across a resume.
      lastNumber = Math.max(lastNumber, state.last.seq) + 1;
      return lastNumber;
    },

    readAttachment: (name) => log.readAttachment(name),
  };

  return agentRecorder(writer, state, (batch) => writer.write(state.agent, batch));
}

function agentRecorder(
  writer: Writer,
  state: RunState,
  store: (batch: Batch) => Promise<unknown>,
): Recorder {
  const shared: Batch = { bodies: [], attachments: [] };

  function stagingIn(held: () => Batch): Recorder {
    return {
      state,

      async record(...more) {
        const sources = [shared, held()];
        const bodies = [...sources.flatMap((source) => source.bodies.splice(0)), ...more];
        if (bodies.length === 0) return;

        const attachments = sources.flatMap((source) => source.attachments.splice(0));
        await store({ bodies, attachments });
      },

      stage(body) {
        held().bodies.push(body);
      },

      attach(kind, bytes) {
        const name = `${kind}:${writer.nextNumber()}`;
        held().attachments.push({ name, bytes });
        return name;
      },

      readAttachment: writer.readAttachment,
      forCall,
      forChild: (role, task, start) =>
        beginChild(writer, `${role}-${writer.nextNumber()}`, task, start),

      async forAgent(agent, task, start) {
        const earlier = foldEvents(await writer.read(agent));
        return earlier ? childRecorder(writer, earlier) : beginChild(writer, agent, task, start);
      },
    };
  }

  function forCall(): CallRecorder {
    let held: Batch = { bodies: [], attachments: [] };
    const recorder = stagingIn(() => held);

    return {
      ...recorder,
      finish(body) {
        const recorded = recorder.record(body);
        held = shared;
        return recorded;
      },
    };
  }

  return stagingIn(() => shared);
}

async function beginChild(
  writer: Writer,
  agent: string,
  task: Task,
  start: Start,
): Promise<Recorder> {
  const first: Batch = { bodies: [{ type: "run_started", task, start }], attachments: [] };

  const state = foldEvents(await writer.write(agent, first));
  if (!state) throw new Error("The log did not return the event that it was given.");

  return childRecorder(writer, state);
}

function childRecorder(writer: Writer, state: RunState): Recorder {
  return agentRecorder(writer, state, async (batch) => {
    for (const event of await writer.write(state.agent, batch)) foldEvent(state, event);
  });
}

/** For a name that an event of the log gave. */
export async function requireAttachment(
  recorder: Pick<Recorder, "readAttachment">,
  name: string,
): Promise<Buffer> {
  const bytes = await recorder.readAttachment(name);
  if (!bytes) throw new Error(`The run's log names ${name}, but does not hold it.`);
  return bytes;
}
