import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { loadEnvironment } from "../../config/dotenv.js";
import { type Environment, secretsIn } from "../../config/environment.js";
import { parseWorkSettings } from "../../config/operator.js";
import { UserError } from "../../domain/errors.js";
import { createRedactor } from "../../text/redact.js";
import type { InputOf, OperationName } from "./operations.js";
import { askServer, type ControlRequest } from "./socket.js";

/** Has the running server perform an operation, or else opens the store. Returns the text to print. */
export async function operate<Name extends OperationName>(
  operation: Name,
  input: InputOf<Name>,
): Promise<string> {
  const env = loadEnvironment(resolve(".env"), process.env);
  const { dataDir } = parseWorkSettings(env);
  const request = { operation, input };

  return (await askServer(dataDir, request)) ?? performHere(dataDir, env, request);
}

/** The database libraries take a second to load, which asking a server does not need. */
async function performHere(
  dataDir: string,
  env: Environment,
  request: ControlRequest,
): Promise<string> {
  const databaseUrl = env.DATABASE_URL?.trim() || undefined;
  if (!databaseUrl && !existsSync(join(dataDir, "database"))) {
    throw new UserError(
      `There is no database in ${dataDir}. Set FORGE_DATA_DIR or DATABASE_URL as for "forge start".`,
    );
  }

  const { pino } = await import("pino");
  const { openStore } = await import("../../store/open.js");
  const { perform } = await import("./operations.js");

  const redactor = createRedactor(secretsIn(env));
  const store = await openStore({ dataDir, databaseUrl, log: pino({ level: "silent" }) });
  return perform({ store, redactor }, request).finally(() => store.close());
}
