import { existsSync } from "node:fs";
import { join } from "node:path";
import { quote } from "../../ecosystems/shared/package.js";
import type { Server } from "./server.js";

const PORT = 6379;

export const redis: Server = {
  title: "Redis",
  port: PORT,
  debianPackage: "redis-server",

  find: (root) =>
    ["redis-server", "valkey-server"]
      .flatMap((name) => ["usr/local/bin", "usr/bin"].map((bin) => join(root, bin, name)))
      .find((path) => existsSync(path)),

  describe: (program) => ({
    create: ":",
    // It is killed with its command, so each write goes to its log at once.
    start: `${quote(program)} --port ${PORT} --appendonly yes --appendfsync no --save '' > log 2>&1 &
until (exec 3<> /dev/tcp/127.0.0.1/${PORT} && echo PING >&3 && read -r reply <&3 &&
  [[ $reply == +PONG* ]]) 2> /dev/null; do
  kill -0 $! 2> /dev/null || { cat log; exit 1; }
  sleep 0.01
done`,
    programs: [],
    env: { REDIS_URL: `redis://localhost:${PORT}` },
  }),
};
