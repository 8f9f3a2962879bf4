import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, vi } from "vitest";
import { discoverRegistries } from "../../src/ecosystems/registries.js";
import { unreachableAdvice } from "../../src/sandbox/unreachable.js";
import { writeFiles } from "../support/git.js";
import { sandboxTest } from "../support/machine.js";
import { tempDir } from "../support/temp.js";
import { KINDS, openSandbox, startServer } from "./fixtures.js";

/**
 * Prints the status of a plain request and of a CONNECT, through the proxy, for each argument. A
 * newer Node's global agent would send them through the proxy a second time.
 */
const ASK_PROXY = `node -e '
  const ask = (method, path) => new Promise((resolve) =>
    require("http").request(process.env.HTTP_PROXY, { method, path, agent: new http.Agent() })
      .on("response", resolve).on("connect", resolve).end());
  (async () => {
    for (const host of process.argv.slice(1)) {
      console.log((await ask("GET", "http://" + host)).statusCode, (await ask("CONNECT", host)).statusCode);
    }
    process.exit();
  })()' "$@"`;

afterEach(() => vi.unstubAllEnvs());

describe.each(KINDS)("with network, in the sandbox $kind", ({ kind, it }) => {
  it("a listed server is reached and an unlisted one is refused", async () => {
    const [listed, unlisted] = [await startServer(), await startServer()];
    const { run } = await openSandbox(kind, { hosts: [listed.listed], env: {} });
    const args = [listed, unlisted].map(({ port }) => `127.0.0.1:${port}`);

    const result = await run(ASK_PROXY, { network: true, args });

    expect(result).toMatchObject({ output: "200 200\n403 403\n", refusedHosts: [args[1]] });
    expect(listed.requests).toHaveLength(1);
    expect(unlisted.requests).toHaveLength(0);
  });

  it("a command that fails is told which allowed registry did not answer", async () => {
    const [up, down] = [await startServer(), await startServer()];
    const { run } = await openSandbox(kind, { hosts: [up.listed, down.listed], env: {} });
    const options = { network: true, args: [up, down].map(({ port }) => `127.0.0.1:${port}`) };
    down.server.close();

    expect((await run(ASK_PROXY, options)).output).toBe("200 200\n502 502\n");
    expect(unreachableAdvice((await run(`${ASK_PROXY}; false`, options)).output)).toContain(
      `could not reach the registry at 127.0.0.1:${down.port} (ECONNREFUSED). The operator`,
    );
  });

  it("the operator's certificates are there for clients to find", async () => {
    const { run } = await openSandbox(kind, { hosts: [], env: {}, certificates: "bundle\n" });
    const result = await run('cat "$NODE_EXTRA_CA_CERTS" "$PIP_CERT"', { network: true });

    expect(result.output).toBe("bundle\nbundle\n");
  });
});

sandboxTest("a client that ignores the proxy reaches only a listed loopback registry", async () => {
  const [listed, unlisted] = [await startServer(), await startServer()];
  const { run } = await openSandbox("bubblewrap", { hosts: [listed.listed], env: {} });
  const program = `for (const url of process.argv.slice(1))
    console.log(await fetch(url).then((reply) => reply.text(), (error) => error.cause.code))`;

  const result = await run('env -i "$(command -v node)" --input-type=module -e "$@"', {
    network: true,
    args: [program, listed.url, unlisted.url],
  });
  expect(result.output).toBe("hello\nECONNREFUSED\n");
});

sandboxTest("of 1,200 connections that are open at once, none is dropped", async () => {
  const held = [];
  const { url, port, listed } = await startServer((_request, response) => {
    if (held.push(response) === 1200) for (const each of held) each.end("hello");
  });
  const { run } = await openSandbox("bubblewrap", { hosts: [listed], env: {} });
  const program = `const [url, port] = process.argv.slice(1);
    http.globalAgent = new http.Agent();
    const ask = (...how) => new Promise((done, fail) => http.get(...how, done).on("error", fail));
    const asked = Array.from({ length: 600 }, () =>
      [ask(process.env.HTTP_PROXY, { path: url + "/" }), ask({ host: "127.0.0.1", port })]);
    Promise.all(asked.flat()).then((replies) => {
      console.log(replies.filter((it) => it.statusCode === 200).length);
      process.exit();
    })`;

  const result = await run('node -e "$@"', { network: true, args: [program, url, String(port)] });
  expect(result.output).toBe("1200\n");
});

sandboxTest("the socket works under a temporary path of any length, and is removed", async () => {
  const { port, listed } = await startServer();
  const { run } = await openSandbox("bubblewrap", { hosts: [listed], env: {} });
  const base = tempDir();

  for (const temp of [join(base, "t"), join(base, "long".repeat(40))]) {
    mkdirSync(temp);
    vi.stubEnv("TMPDIR", temp);
    const result = await run(ASK_PROXY, { network: true, args: [`127.0.0.1:${port}`] });

    expect(result.output).toBe("200 200\n");
    expect(readdirSync(temp)).toEqual([]);
  }
});

sandboxTest("npm installs from the operator's http registry on loopback", async () => {
  const source = tempDir();
  const manifest = { name: "tiny", version: "1.0.0" };
  writeFiles(source, { "package/package.json": JSON.stringify(manifest), "package/a.txt": "tiny" });
  const tarball = execFileSync("tar", ["-czf", "-", "-C", source, "package"]);

  const { url } = await startServer((request, response) => {
    const versions = { "1.0.0": { ...manifest, dist: { tarball: `${url}/tiny.tgz` } } };
    response.end(request.url === "/tiny.tgz" ? tarball : JSON.stringify({ versions }));
  });
  const registries = await discoverRegistries({ HOME: source, npm_config_registry: url }, []);
  const { run, dir } = await openSandbox("bubblewrap", registries);

  const result = await run("npm install tiny@1.0.0", { network: true });

  expect(result).toMatchObject({ exitCode: 0, refusedHosts: [] });
  expect(readFileSync(join(dir, "node_modules/tiny/a.txt"), "utf8")).toBe("tiny");
});
