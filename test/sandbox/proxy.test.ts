import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { isLocalAddress } from "../../src/sandbox/hosts.js";
import { createProxy } from "../../src/sandbox/proxy.js";
import { readUpstream, upstreamFor } from "../../src/sandbox/upstream.js";
import { startServer } from "./fixtures.js";

async function startProxy(hosts, upstream = undefined) {
  const proxy = createProxy({ hosts, env: {}, upstream });
  await once(proxy.server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(proxy.close);

  const address = { host: "127.0.0.1", port: proxy.server.address().port, agent: false };

  async function send(path, { body, ...options } = {}) {
    const [reply] = await once(request({ ...address, path, ...options }).end(body), "response");
    return { status: reply.statusCode, body: await text(reply) };
  }

  async function tunnel(path) {
    const sent = request({ ...address, method: "CONNECT", path }).end();
    const [reply, socket] = await once(sent, "connect");
    onTestFinished(() => void socket.destroy());
    return { status: reply.statusCode, socket };
  }

  return { ...proxy, send, tunnel };
}

test("a plain request keeps its path and body, and goes to the host in its URL", async () => {
  const { url, listed, requests, port } = await startServer((sent, reply) => sent.pipe(reply));
  const proxy = await startProxy([listed]);
  const options = { method: "POST", body: "echo", headers: { host: "other.invalid" } };

  expect(await proxy.send(`${url}/@a%2fb?c=d`, options)).toEqual({ status: 200, body: "echo" });
  expect(requests[0]).toMatchObject({ url: "/@a%2fb?c=d", headers: { host: `127.0.0.1:${port}` } });
});

test("plain requests share a connection to the registry", async () => {
  const { url, listed, requests } = await startServer();
  const proxy = await startProxy([listed]);

  for (const path of ["a", "b", "c"]) await proxy.send(`${url}/${path}`);
  expect(new Set(requests.map(({ socket }) => socket)).size).toBe(1);
});

test("a listed name that leads to this machine passes only if the operator chose it", async () => {
  const { port, requests } = await startServer();
  const publicName = await startProxy([{ host: "localhost", port, mayBeLocal: false }]);
  const configured = await startProxy([{ host: "localhost", port, mayBeLocal: true }]);

  expect((await publicName.send(`http://localhost:${port}/`)).status).toBe(403);
  expect((await publicName.tunnel(`localhost:${port}`)).status).toBe(403);
  expect(publicName.refusedHosts()).toEqual([`localhost:${port}`]);
  expect(requests).toEqual([]);

  expect((await configured.send(`http://localhost:${port}/`)).body).toBe("hello");
  expect((await configured.tunnel(`LOCALHOST:${port}`)).status).toBe(200);
});

test("loopback and link-local addresses are local in every spelling", () => {
  const local = ["127.9.9.9", "0.0.0.0", "169.254.1.1", "::", "::1", "fe80::1", "::ffff:127.0.0.1"];

  expect([...local, "192.0.2.1", "10.0.0.1", "2001:db8::1"].filter(isLocalAddress)).toEqual(local);
});

test("a malformed target is answered with 400, and is not reported as a host", async () => {
  const proxy = await startProxy([]);

  expect((await proxy.send("/no-host")).status).toBe(400);
  expect((await proxy.send("http://`a`.invalid/")).status).toBe(400);
  expect((await proxy.tunnel("a.invalid:99999")).status).toBe(400);
  expect(proxy.refusedHosts()).toEqual([]);
});

test("a registry that hangs up gives 502 or a broken reply, never a short success", async () => {
  const { url, listed } = await startServer((sent, reply) => {
    if (sent.url === "/early") reply.destroy();
    else reply.write("half", () => reply.destroy());
  });
  const proxy = await startProxy([listed]);

  expect((await proxy.send(`${url}/early`)).status).toBe(502);
  await expect(proxy.send(`${url}/late`)).rejects.toThrow();
});

test("closing the proxy cuts its connections to the registry", async () => {
  const { server, port, listed } = await startServer();
  const proxy = await startProxy([listed]);
  const [[remote]] = await Promise.all([
    once(server, "connection"),
    proxy.tunnel(`127.0.0.1:${port}`),
  ]);

  await Promise.all([once(remote, "close"), proxy.close()]);
  expect(remote.destroyed).toBe(true);
});

test("listed hosts go through the operator's proxy, with its credentials", async () => {
  const upstream = await startServer();
  upstream.server.on("connect", (sent, socket) => {
    upstream.requests.push(sent);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(socket);
  });
  const address = `http://user:p%40ss@127.0.0.1:${upstream.port}`;
  const proxy = await startProxy(
    [80, 443].map((port) => ({ host: "registry.invalid", port, mayBeLocal: false })),
    readUpstream({ HTTP_PROXY: address, https_proxy: address }),
  );

  expect((await proxy.tunnel("other.invalid:443")).status).toBe(403);
  expect((await proxy.send("http://registry.invalid/a")).body).toBe("hello");
  const { socket } = await proxy.tunnel("registry.invalid:443");
  expect(await text(socket.end("echo"))).toBe("echo");

  const credentials = `Basic ${btoa("user:p@ss")}`;
  expect(
    upstream.requests.map(({ url, headers }) => [url, headers["proxy-authorization"]]),
  ).toEqual([
    ["http://registry.invalid/a", credentials],
    ["registry.invalid:443", credentials],
  ]);
});

test("NO_PROXY and loopback hosts skip the operator's proxy", () => {
  const upstream = readUpstream({
    HTTPS_PROXY: "proxy.invalid:8080",
    NO_PROXY: ".corp.invalid, one.invalid:443,two.invalid:8443",
  });
  const direct = ["corp.invalid", "npm.corp.invalid", "one.invalid", "127.0.0.1"];
  const hosts = [...direct, "notcorp.invalid", "two.invalid"];

  expect(hosts.filter((host) => !upstreamFor(upstream, "https", { host, port: 443 }))).toEqual(
    direct,
  );
});
