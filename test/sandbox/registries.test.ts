import { join } from "node:path";
import { expect, test } from "vitest";
import { discoverRegistries } from "../../src/sandbox/registries.js";
import { writeFiles } from "../support/git.js";
import { tempDir } from "../support/temp.js";

/** The environment of an operator with these files at home, and no machine-wide settings. */
function operator(files = {}) {
  const home = tempDir();
  writeFiles(home, files);
  return {
    HOME: home,
    PATH: process.env.PATH,
    npm_config_globalconfig: join(home, "global"),
    PIP_CONFIG_FILE: "pip.conf" in files ? join(home, "pip.conf") : "/dev/null",
  };
}

test("a plain machine gets the public registries and the extra hosts", async () => {
  const extra = ["Git.example.com", "cache.example.com:8443", "http://127.0.0.1:9000"];
  const { hosts, certificates } = await discoverRegistries(operator(), extra);
  const names = ["pypi.org", "index.crates.io", "proxy.golang.org", "repo.maven.apache.org"];

  expect(hosts).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ host: "registry.npmjs.org", port: 443 }),
      ...[...names, "git.example.com"].map((host) => ({ host, port: 443, mayBeLocal: false })),
      { host: "cache.example.com", port: 8443, mayBeLocal: false },
      { host: "127.0.0.1", port: 9000, mayBeLocal: true },
    ]),
  );
  expect(certificates).toBeUndefined();
});

test("the operator's registries replace the public ones, without their credentials", async () => {
  const pem = (label, body) => `-----BEGIN ${label}-----\n${body}\n-----END ${label}-----\n`;
  const env = operator({
    "ca.pem": pem("PRIVATE KEY", "dummysecret") + pem("CERTIFICATE", "ownauthority"),
    ".npmrc": [
      "registry=https://user:dummysecret@npm.example.com/all/",
      "@team:registry=https://user:dummysecret@team.example.com:8443/",
      "//npm.example.com/all/:_authToken=dummysecret",
    ].join("\n"),
  });

  const registries = await discoverRegistries(
    {
      ...env,
      NODE_EXTRA_CA_CERTS: join(env.HOME, "ca.pem"),
      PIP_INDEX_URL: "http://user:dummysecret@pip.example.com/simple?key=dummysecret",
      GOPROXY: "https://user:dummysecret@go.example.com|direct",
    },
    [],
  );

  expect(registries.env).toMatchObject({
    npm_config_registry: "https://npm.example.com/all/",
    "npm_config_@team:registry": "https://team.example.com:8443/",
    COREPACK_NPM_REGISTRY: "https://npm.example.com/all",
    PIP_INDEX_URL: "http://pip.example.com/simple",
    GOPROXY: "https://go.example.com",
  });
  expect(registries.hosts).toContainEqual({
    host: "team.example.com",
    port: 8443,
    mayBeLocal: true,
  });
  expect(registries.certificates).toContain("ownauthority");
  expect(JSON.stringify(registries)).not.toMatch(/dummysecret|npmjs\.org|pypi\.org|proxy\.golang/);
});

test("the repository that Forge is started in has no say", async ({ onTestFinished }) => {
  const repository = tempDir();
  writeFiles(repository, { "package.json": "{}", ".npmrc": "registry=https://planted.invalid/" });

  const before = process.cwd();
  process.chdir(repository);
  onTestFinished(() => process.chdir(before));

  const { env } = await discoverRegistries(operator(), []);
  expect(env.npm_config_registry).toBe("https://registry.npmjs.org/");
});

test.each([
  "https://dl.cloudsmith.io/PART/team/all/python/simple/",
  "https://pypi.fury.io/PART/team/",
  "https://packagecloud.io/priv/PART/team/all/pypi/simple",
])("a token in the path of %s is refused, and not repeated", async (form) => {
  const discover = (url) => discoverRegistries({ ...operator({}), PIP_INDEX_URL: url }, []);
  const { message } = await discover(form.replace("PART", "dummysecret")).catch((error) => error);
  expect(message).toMatch(/^PIP_INDEX_URL has a token in its path/);
  expect(message).not.toContain("dummysecret");

  const open = form
    .replace("io/PART/team/all", "io/public/team/all")
    .replace(/(priv\/)?PART\//, "");
  expect((await discover(open)).env.PIP_INDEX_URL).toBe(open);
});

test("a wildcard host is refused with the form to use", async () => {
  await expect(discoverRegistries(operator(), ["*.example.com"])).rejects.toThrow(
    'The allowed host "*.example.com" must be a name or name:port',
  );
});

test("mirrors for pip, Go, Cargo and Maven are read from their files, less credentials", async () => {
  const url = (name) => `https://user:dummysecret@${name}.example.com/all/`;
  const registries = await discoverRegistries(
    operator({
      "pip.conf": `[global]\nindex-url = ${url("pip")}`,
      ".config/go/env": `GOPROXY=${url("go")},direct`,
      ".cargo/config.toml": `source.crates-io.replace-with = "own"
        registries.own = { index = "sparse+${url("cargo")}", token = "dummysecret" }`,
      ".m2/settings.xml": `<mirror><mirrorOf>central</mirrorOf><url>${url("maven")}</url></mirror>`,
    }),
    [],
  );

  expect(registries.hosts.map(({ host }) => host)).toEqual(
    expect.arrayContaining(["pip", "go", "cargo", "maven"].map((it) => `${it}.example.com`)),
  );
  expect(registries.homeFiles).toEqual({
    ".cargo/config.toml": expect.stringContaining('"sparse+https://cargo.example.com/all/"'),
    ".m2/settings.xml": expect.stringContaining("<url>https://maven.example.com/all/</url>"),
  });
  expect(JSON.stringify(registries)).not.toContain("dummysecret");
});
