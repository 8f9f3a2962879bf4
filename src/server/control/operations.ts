// What commands can ask of the store, whichever process has it open.
import { z } from "zod";
import {
  exportMemory,
  forgetInMemory,
  importMemory,
  listMemory,
  listRepositories,
} from "../../app/memory/operate.js";
import { UserError } from "../../domain/errors.js";
import { driverError } from "../../store/database/db.js";
import type { Store } from "../../store/open.js";
import type { Redactor } from "../../text/redact.js";
import { writeBackup } from "./backup-actions.js";
import { memoryJson } from "./memory-json.js";
import { listRequestSchema, listRunsText, showRunText, traceText } from "./runs-text.js";
import type { ControlRequest } from "./socket.js";

interface Parts {
  store: Store;
  redactor: Redactor;
}

interface Operation<Input> {
  input: z.ZodType<Input>;
  perform(parts: Parts, input: unknown): Promise<string>;
}

/** `run` returns the text to print. */
function operation<Input>(
  input: z.ZodType<Input>,
  run: (parts: Parts, input: Input) => Promise<string>,
): Operation<Input> {
  return { input, perform: (parts, given) => run(parts, input.parse(given)) };
}

const repository = z.string();

const OPERATIONS = {
  backup: operation(z.object({ path: z.string() }), ({ store }, { path }) =>
    writeBackup(store, path),
  ),
  "runs list": operation(listRequestSchema, listRunsText),
  "runs show": operation(z.object({ id: z.string(), json: z.boolean() }), (parts, { id, json }) =>
    showRunText(parts, id, json),
  ),
  "runs trace": operation(z.object({ id: z.string() }), (parts, { id }) => traceText(parts, id)),
  "memory list": operation(
    z.object({ repository: repository.optional(), all: z.boolean(), json: z.boolean().optional() }),
    ({ store }, { repository, all, json }) => {
      if (json) return memoryJson(store.db, repository, all);
      return repository ? listMemory(store.db, repository, all) : listRepositories(store.db);
    },
  ),
  "memory forget": operation(z.object({ repository, id: z.string() }), ({ store }, input) =>
    forgetInMemory(store.db, input.repository, input.id),
  ),
  "memory export": operation(z.object({ repository }), ({ store }, input) =>
    exportMemory(store.db, input.repository),
  ),
  "memory import": operation(
    z.object({ repository, file: z.object({ name: z.string(), text: z.string() }) }),
    ({ store, redactor }, { repository, file }) =>
      importMemory(store, repository, file, (text) => redactor.redact(text)),
  ),
};

export type OperationName = keyof typeof OPERATIONS;
export type InputOf<Name extends OperationName> = z.infer<(typeof OPERATIONS)[Name]["input"]>;

export async function perform(parts: Parts, request: ControlRequest): Promise<string> {
  const found = Object.entries(OPERATIONS).find(([name]) => name === request.operation)?.[1];
  if (!found) {
    throw new UserError(`The running server has no "${request.operation}". Restart it first.`);
  }

  return found.perform(parts, request.input).catch((error) => Promise.reject(driverError(error)));
}
