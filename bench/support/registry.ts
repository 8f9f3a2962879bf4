// An npm registry on loopback, so that a real `npm ci` makes the dependency folder.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import { writeFiles } from "../../test/support/git.js";
import { moduleText, type Random, seeded } from "./generated-code.js";
import { scratchDir } from "./scratch.js";

// Together 10,000 files and 80 MB, as a web project with a test runner and a linter has.
const PACKAGES = 250;
const FILES_EACH = 40;
const AVERAGE_BYTES = 8000;

export interface Registry {
  url: string;
  /** The package.json and the lockfile of a project that depends on every package. */
  manifests: Record<string, string>;
  /** A folder with the files that installing gives. */
  nodeModules: string;
}

function packageFiles(name: string, random: Random): Record<string, string> {
  const modules = Array.from({ length: FILES_EACH - 1 }, (_, at) => [
    `lib/part${at % 3}/file${at}.js`,
    moduleText(random, [], random(2 * AVERAGE_BYTES)),
  ]);
  return {
    "package.json": JSON.stringify({ name, version: "1.0.0" }),
    ...Object.fromEntries(modules),
  };
}

/** It lasts as long as this process, and does not keep it alive. */
export async function startRegistry(): Promise<Registry> {
  const dir = scratchDir();
  const nodeModules = join(dir, "node_modules");
  const tarballs = new Map<string, Buffer>();

  const server = createServer(({ url = "" }, response) => {
    const tarball = tarballs.get(url);
    response.writeHead(tarball ? 200 : 404, { connection: "close" }).end(tarball);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const random = seeded(1);
  const dependencies: Record<string, string> = {};
  const packages: Record<string, object> = { "": { name: "large", dependencies } };

  for (let at = 0; at < PACKAGES; at++) {
    const name = `library-${at}`;
    writeFiles(join(nodeModules, name), packageFiles(name, random));
    await execa("tar", ["-czf", join(dir, "package.tgz"), name], { cwd: nodeModules });

    const tarball = readFileSync(join(dir, "package.tgz"));
    const path = `/${name}/-/${name}-1.0.0.tgz`;
    const integrity = `sha512-${createHash("sha512").update(tarball).digest("base64")}`;

    tarballs.set(path, tarball);
    dependencies[name] = "1.0.0";
    packages[`node_modules/${name}`] = { version: "1.0.0", resolved: url + path, integrity };
  }

  const manifests = {
    "package.json": JSON.stringify({ name: "large", scripts: { test: "true" }, dependencies }),
    "package-lock.json": JSON.stringify({ name: "large", lockfileVersion: 3, packages }),
  };
  return { url, manifests, nodeModules };
}
