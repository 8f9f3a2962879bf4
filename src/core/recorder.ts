import type { RunEvent, RunEventBody } from "./events.js";
import type { Attachment, EventLog } from "./ports.js";
import { foldEvent, type RunState } from "./run-state.js";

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
}

export type EventListener = (event: RunEvent, state: RunState) => void | Promise<void>;

export function createRecorder(log: EventLog, state: RunState, listener?: EventListener): Recorder {
  const staged: RunEventBody[] = [];
  const attachments: Attachment[] = [];
  let lastNumber = 0;

  return {
    state,

    async record(...bodies) {
      const batch = [...staged.splice(0), ...bodies];
      if (batch.length === 0) return;

      const events = await log.append(batch, attachments.splice(0));
      for (const event of events) foldEvent(state, event);
      for (const event of events) await listener?.(event, state);
    },

    stage(body) {
      staged.push(body);
    },

    attach(kind, bytes) {
      // Each attachment comes with an event of its own, so these numbers survive a resume.
      lastNumber = Math.max(lastNumber, state.last.seq) + 1;
      const name = `${kind}:${lastNumber}`;
      attachments.push({ name, bytes });
      return name;
    },

    readAttachment: (name) => log.readAttachment(name),
  };
}
