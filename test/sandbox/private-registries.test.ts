import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished } from "vitest";
import { discoverRegistries } from "../../src/ecosystems/registries.js";
import { issueCertificate } from "../../src/sandbox/certificate.js";
import { writeFiles } from "../support/git.js";
import { sandboxTest } from "../support/machine.js";
import { tempDir } from "../support/temp.js";
import { openSandbox } from "./fixtures.js";

const SECRET = "dummysecret";
const BASE = `/repo/${SECRET}`;
const MANIFEST = { name: "tiny", version: "1.0.0" };
const WHEEL = "tiny-1.0-py3-none-any.whl";
/** Prints all that a command was given or has stored. */
const TELL_ALL =
  "env; cat /proc/*/environ /proc/*/cmdline; grep -rahs -D skip . ~ /run/forge/*.cjs";

function packages() {
  const cwd = tempDir();
  writeFiles(cwd, {
    "package/package.json": JSON.stringify(MANIFEST),
    "tiny.py": "print('installed')",
    "tiny-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n",
    "tiny-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "tiny-1.0.dist-info/RECORD": "",
  });
  execFileSync("python3", ["-m", "zipfile", "-c", WHEEL, "tiny.py", "tiny-1.0.dist-info"], { cwd });

  const tarball = execFileSync("tar", ["-czf", "-", "package"], { cwd });
  return { tarball, wheel: readFileSync(join(cwd, WHEEL)) };
}

/** Serves npm and pip below a secret path, and only with `authorization`. */
async function startRegistry(scheme, authorization) {
  const { tarball, wheel } = packages();
  const certificate = await issueCertificate(["127.0.0.1"]);
  const requests = [];

  function serve(request, response) {
    requests.push(request);
    const dist = { tarball: `${origin}${BASE}/files/tiny.tgz` };
    const body = {
      [`${BASE}/npm/tiny`]: JSON.stringify({ versions: { "1.0.0": { ...MANIFEST, dist } } }),
      [`${BASE}/files/tiny.tgz`]: tarball,
      [`${BASE}/simple/tiny/`]: `<a href="${BASE}/files/${WHEEL}">${WHEEL}</a>`,
      [`${BASE}/files/${WHEEL}`]: wheel,
    }[request.url];

    if (request.headers.authorization !== authorization) response.writeHead(401).end();
    else if (!body) response.writeHead(404).end(`No ${request.url} for ${authorization}`);
    else if (typeof body !== "string") response.end(body);
    else {
      response.writeHead(200, { "content-type": "text/html", "content-encoding": "gzip" });
      response.end(gzipSync(body));
    }
  }

  const server = scheme === "https" ? createTlsServer(certificate, serve) : createServer(serve);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());

  const host = `127.0.0.1:${server.address().port}`;
  const origin = `${scheme}://${host}`;
  return { host, origin, requests, authority: certificate.authority };
}

async function sandboxOf(files, env = {}) {
  const HOME = tempDir();
  writeFiles(HOME, files);

  const machine = { HOME, PATH: process.env.PATH, SSL_CERT_FILE: join(HOME, "ca.pem"), ...env };
  const { run, dir } = await openSandbox("bubblewrap", await discoverRegistries(machine, []));
  return {
    dir,
    run: (script) => run(script, { network: true, env: { npm_config_fetch_retries: "0" } }),
  };
}

describe.each(["http", "https"])("a registry over %s that demands a login", (scheme) => {
  sandboxTest("npm installs from it, cannot publish, and sees no token", async () => {
    const { host, origin, requests, authority } = await startRegistry(scheme, `Bearer ${SECRET}`);
    const { run } = await sandboxOf({
      "ca.pem": authority,
      ".npmrc": `registry=${origin}${BASE}/npm/\n//${host}${BASE}/npm/:_authToken=${SECRET}`,
    });

    const { output } = await run(`echo '{"name":"own","version":"1.0.0"}' > package.json
      npm install tiny@1.0.0 && ls node_modules/tiny/package.json
      npm view missing; echo "\${npm_config_registry#*:}:_authToken=own" > .npmrc; npm publish
      ${TELL_ALL}`);

    expect(output).toContain("\nnode_modules/tiny/package.json\n");
    expect(output).not.toContain(SECRET);

    const writes = requests.filter(({ method }) => method !== "GET");
    expect(writes.map(({ headers }) => headers.authorization)).toEqual(["Bearer own"]);
    expect(writes[0].url).not.toContain(SECRET);
  });

  sandboxTest("pip installs from it, and sees no token", async () => {
    const pair = `user:${SECRET}`;
    const { host, authority } = await startRegistry(scheme, `Basic ${btoa(pair)}`);
    const PIP_INDEX_URL = `${scheme}://${pair}@${host}${BASE}/simple`;
    const { run } = await sandboxOf({ "ca.pem": authority }, { PIP_INDEX_URL });

    const { output } = await run(`pip=$(echo /usr/share/python-wheels/pip-*.whl)/pip
      python3 "$pip" install -vv --target . tiny; python3 -m tiny; ${TELL_ALL}`);

    expect(output).toContain("\ninstalled\n");
    expect(output).not.toMatch(new RegExp(`${SECRET}|${btoa(pair)}`));
  });
});

sandboxTest("a server that the operator does not trust gets no login", async () => {
  const { host, requests } = await startRegistry("https", "");
  const { run } = await sandboxOf({}, { npm_config_registry: `https://user:${SECRET}@${host}/` });

  const { output } = await run("npm view tiny");
  expect(output).toContain("UNABLE_TO_VERIFY_LEAF_SIGNATURE");
  expect(requests).toEqual([]);
});
