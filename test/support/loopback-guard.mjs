// Probot and the openai client default to real hosts. Loaded before either (as a vitest set-up
// file, or with `node --import`), this refuses every TCP connection that would leave the machine.
import net from "node:net";

const ALLOWED_HOSTS = new Set(["127.0.0.1", "::1", "localhost"]);
const connect = net.Socket.prototype.connect;

function hostOf(args) {
  // net.connect() hands over its arguments already normalised, as one array.
  const [first, second] = Array.isArray(args[0]) ? args[0] : args;

  if (typeof first === "object") return first.path ? "localhost" : (first.host ?? "localhost");
  return typeof second === "string" ? second : "localhost";
}

net.Socket.prototype.connect = function guardedConnect(...args) {
  const host = hostOf(args);
  if (ALLOWED_HOSTS.has(host)) return connect.apply(this, args);

  const refusal = new Error(`The loopback guard refused a connection to ${host}`);
  this.connecting = true;
  process.nextTick(() => this.destroy(refusal));
  return this;
};
