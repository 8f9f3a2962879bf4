import type { InboxMessage, RunEvent, RunEventBody } from "./events.js";
import type { ContextBlock } from "./task.js";

/** Bytes that are too large for an event: a git pack, or a command's whole output. */
export interface Attachment {
  /** Unique in the run. Storing a name again replaces its bytes. */
  name: string;
  bytes: Buffer;
}

/** One run's append-only log. All else that is known about the run is a fold of it. */
export interface EventLog {
  /** Stores the events and attachments together or not at all, and returns the stored events. */
  append(bodies: RunEventBody[], attachments?: Attachment[]): Promise<RunEvent[]>;
  read(): Promise<RunEvent[]>;
  readAttachment(name: string): Promise<Buffer | undefined>;
}

/** What people say to a run while it works or waits. */
export interface Inbox {
  /** Messages with an id above `afterId`, oldest first. Reading removes nothing. */
  read(afterId: number): Promise<InboxMessage[]>;
}

/** The issues and pull requests of the run's own repository. */
export interface IssueReader {
  /** Its description, and then its comments. Undefined if there is none with this number. */
  read(number: number): Promise<ContextBlock[] | undefined>;
}
