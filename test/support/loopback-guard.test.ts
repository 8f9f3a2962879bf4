import { once } from "node:events";
import { createServer, get } from "node:http";
import { connect } from "node:net";
import { connect as connectTls } from "node:tls";
import { request } from "undici";
import { expect, onTestFinished, test } from "vitest";
import { testNeeding } from "./machine.js";

/** Still this machine, but not an address that the guard allows. */
const OTHER_HOST = "127.0.0.2";

async function serve(host) {
  const server = createServer((_request, response) => response.end("hello"));
  const seen = { connections: 0 };

  server.on("connection", () => seen.connections++);
  await once(server.listen(0, host), "listening");
  onTestFinished(() => void server.close().closeAllConnections());

  const { port } = server.address();
  return { seen, port, url: `http://${host}:${port}` };
}

test("the guard lets a connection to 127.0.0.1 through", async () => {
  const { url } = await serve("127.0.0.1");

  expect(await (await fetch(url)).text()).toBe("hello");
});

const linuxTest = testNeeding(`Linux, to listen on ${OTHER_HOST}`, process.platform === "linux");

linuxTest("the guard refuses another address to every client, before it connects", async () => {
  const { seen, port, url } = await serve(OTHER_HOST);
  const refusal = `The loopback guard refused a connection to ${OTHER_HOST}`;

  await expect(fetch(url)).rejects.toMatchObject({ cause: { message: refusal } });
  await expect(request(url)).rejects.toThrow(refusal);
  await expect(once(get(url), "response")).rejects.toThrow(refusal);
  await expect(once(connect(port, OTHER_HOST), "connect")).rejects.toThrow(refusal);
  await expect(once(connectTls(port, OTHER_HOST), "secureConnect")).rejects.toThrow(refusal);

  expect(seen.connections).toBe(0);
});
