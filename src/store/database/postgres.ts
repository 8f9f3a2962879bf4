import { drizzle } from "drizzle-orm/node-postgres";
import pg from "pg";
import type { Logger } from "pino";
import { codeOf, messageOf, UserError } from "../../domain/errors.js";
import type { Backend } from "./db.js";

/** Half of the time that GitHub waits for the answer to a delivery. */
const PATIENCE_MS = 5_000;

export async function openPostgres(url: string, log: Logger): Promise<Backend> {
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw new UserError("DATABASE_URL must look like postgres://USER:PASSWORD@HOST:5432/DATABASE.");
  }

  const connection = {
    connectionString: url,
    application_name: "forge",
    connectionTimeoutMillis: PATIENCE_MS,
    keepAlive: true,
  };

  await checkConnection(connection);
  const pool = createPool(connection, log);

  return {
    db: drizzle(pool),
    exclusive: false,
    queueConnection: { ...connection, max: 5 },

    // Drizzle's own transaction on a pool never returns a connection on which BEGIN failed.
    async transaction(work) {
      const client = await pool.connect();
      return drizzle(client)
        .transaction(work)
        .finally(() => client.release());
    },

    async canAccept() {
      const probe = { text: "select 1", query_timeout: PATIENCE_MS };
      return pool.query(probe).then(
        () => true,
        () => false,
      );
    },

    close: () => pool.end(),
  };
}

function createPool(connection: pg.ClientConfig, log: Logger): pg.Pool {
  const pool = new pg.Pool({ ...connection, max: 10 });

  // An "error" event that nobody hears ends the process. The pool listens only to idle
  // connections, and repeats their errors, so those need no second line in the log.
  pool.on("error", () => {});
  pool.on("connect", (client) => {
    client.on("error", (error) => log.warn(`Lost a connection to PostgreSQL: ${error.message}`));
  });

  return pool;
}

async function checkConnection(connection: pg.ClientConfig): Promise<void> {
  let client: pg.Client | undefined;

  try {
    client = new pg.Client(connection);
    await client.connect();
  } catch (error) {
    // When a host has several addresses, Node's error has a code but no message.
    const reason = messageOf(error) || codeOf(error);
    throw new UserError(
      `Cannot connect to PostgreSQL (${reason}). Check DATABASE_URL and that the server is up.`,
    );
  } finally {
    await client?.end();
  }
}
