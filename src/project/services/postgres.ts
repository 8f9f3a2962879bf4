import { existsSync } from "node:fs";
import { join } from "node:path";
import { unescape as percentDecode } from "node:querystring";
import { quote } from "../../ecosystems/shared/package.js";
import { children } from "../../sandbox/operator-files.js";
import type { Server } from "./server.js";
import type { WantedService } from "./wanted.js";

const PORT = 5432;
const OWN = "postgres";
const USER = /^(?:PG|(?:POSTGRES(?:QL)?|DB|DATABASE)[_ ])?USER(?:NAME)?$/i;
const DATABASE = /^(?:PG|POSTGRES(?:QL)?[_ ])?(?:DB|DATABASE)(?:_NAME|_DATABASE)?$/i;
const ADDRESS =
  /^(?:jdbc:)?postg(?:res|resql|is)(?:\+\w+)?:\/\/(?:([^:@/]*)[^@/]*@)?[^/]*\/?([^?]*)/;

/** The data is thrown away, so nothing waits for the disk. */
const SETTINGS = `fsync = off
full_page_writes = off
max_connections = 200
shared_buffers = 32MB
timezone = UTC
unix_socket_directories = ''`;

export const postgres: Server = {
  title: "PostgreSQL",
  port: PORT,
  debianPackage: "postgresql",

  find(root) {
    const versions = [
      ...children(join(root, "usr/lib/postgresql")),
      ...children(join(root, "usr")).filter((it) => /\/pgsql-\d+$/.test(it)),
    ].sort((a, b) => b.localeCompare(a, "en", { numeric: true }));

    return [...versions, ...["usr/local/pgsql", "usr/local", "usr"].map((it) => join(root, it))]
      .map((prefix) => join(prefix, "bin"))
      .find((bin) => ["initdb", "postgres", "pg_ctl"].every((it) => existsSync(join(bin, it))));
  },

  describe(bin, wanted) {
    const { users, databases } = namesIn(wanted);
    const [user = OWN] = users;
    const [database = user] = databases;
    const statements = [
      ...others(users).map((name) => `CREATE ROLE ${identifier(name)} SUPERUSER LOGIN`),
      ...others([...databases, ...users]).map((name) => `CREATE DATABASE ${identifier(name)}`),
    ];
    const program = (name: string): string => quote(join(bin, name));

    return {
      create: `${program("initdb")} -D data -U ${OWN} -A trust -E UTF8 --no-sync --wal-segsize=1
cat >> data/postgresql.conf <<'END'
${SETTINGS}
END
printf '%s\\n' ${statements.map(quote).join(" ")} |
  ${program("postgres")} --single -D data -c exit_on_error=on ${OWN}`,
      start: `rm -f data/postmaster.pid log
${program("pg_ctl")} start -D data -l log --silent --wait || { cat log; exit 1; }`,
      programs: bin.endsWith("/usr/bin") ? [] : [bin],
      env: {
        DATABASE_URL: `postgresql://${encodeURIComponent(user)}@localhost:${PORT}/${encodeURIComponent(database)}`,
        PGHOST: "localhost",
        PGUSER: user,
        PGDATABASE: database,
      },
    };
  },
};

/** Every user and database that the project names, the server's own first. Any password will do. */
function namesIn({ settings, clientEnv }: WantedService): { users: string[]; databases: string[] } {
  const entries = [...Object.entries(settings), ...Object.entries(clientEnv)];
  const addresses = entries.map(([, value]) => ADDRESS.exec(value) ?? []);

  const named = (key: RegExp, part: number): string[] =>
    [
      ...entries.filter(([name]) => key.test(name)).map(([, value]) => value),
      ...addresses.map((address) => percentDecode(address[part] ?? "")),
    ].filter((name) => /^(?!pg_|template[01]$|public$|none$)[^\p{Cc}]{1,63}$/u.test(name));

  return { users: named(USER, 1), databases: named(DATABASE, 2) };
}

function others(names: readonly string[]): string[] {
  return [...new Set(names)].filter((name) => name !== OWN);
}

function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}
