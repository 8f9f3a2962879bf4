import { join } from "node:path";
import { expect, test } from "vitest";
import { discoverRegistries } from "../../src/ecosystems/registries.js";
import { loginsOf } from "../../src/sandbox/registries.js";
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

/** All that a command is given. */
function inside({ env, homeFiles, certificates }) {
  return JSON.stringify({ env, homeFiles, certificates });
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
      NPM_TOKEN: "dummysecret",
    },
    [],
  );

  expect(registries.env).toMatchObject({
    npm_config_registry: "https://npm.example.com/all/",
    "npm_config_@team:registry": "https://team.example.com:8443/",
    COREPACK_NPM_REGISTRY: "https://npm.example.com/all",
    PIP_INDEX_URL: "http://pip.example.com/simple",
    GOPROXY: "https://go.example.com",
    NPM_TOKEN: "",
  });
  expect(registries.homeFiles).toMatchObject({
    ".npmrc": "@team:registry=https://team.example.com:8443/\n",
    ".yarnrc.yml": '{"npmScopes":{"team":{"npmRegistryServer":"https://team.example.com:8443"}}}\n',
  });
  expect(registries.hosts).toContainEqual(
    expect.objectContaining({ host: "team.example.com", port: 8443, mayBeLocal: true }),
  );
  expect(registries.certificates).toContain("ownauthority");
  expect(inside(registries)).not.toContain("dummysecret");
  expect(registries.hosts.map(({ host }) => host).join()).not.toMatch(
    /npmjs\.org|pypi\.org|proxy\.golang/,
  );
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
  "http://host.example.com/repo/PART/simple",
  "http://host.example.com/repo/npm-PART.v2/",
])("a token in the path of %s is given to no command", async (form) => {
  const url = form.replace("PART", "dummysecret");
  const settings = ["PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "GOPROXY", "npm_config_registry"];
  const registries = await discoverRegistries(
    {
      ...operator({
        ".cargo/config.toml": `source.crates-io.replace-with = "own"\nsource.own.registry = "sparse+${url}"`,
        ".m2/settings.xml": `<settings><mirrors><mirror><mirrorOf>*</mirrorOf><url>${url}</url></mirror></mirrors></settings>`,
      }),
      ...Object.fromEntries(settings.map((name) => [name, url])),
    },
    [],
  );

  expect(inside(registries)).not.toContain("dummysecret");
  expect(new Set(loginsOf(registries).map((login) => login.url.href))).toEqual(new Set([url]));
});

test("logins are read from where each tool keeps them, for allowed hosts only", async () => {
  const files = {
    ".npmrc": [
      "registry=https://npm.example.com/npm",
      "//npm.example.com/:_authToken=$" + "{TOKEN}",
      "//allowed.example.com/:username=u",
      `//allowed.example.com/:_password="${btoa("npm")}"`,
      "//other.example.com/:_authToken=unused",
    ].join("\r\n"),
    "pip.conf": "[global]\r\nextra-index-url =\r\n  https://pip.example.com/simple\r\ntimeout = 9",
    ".netrc": "machine pip.example.com\n login u\n password pip\ndefault login u password unused",
    ".m2/settings.xml": `<settings><servers><server><id>m</id><username>u</username><password>maven</password></server></servers>
      <mirrors><mirror><id>m</id><mirrorOf>*</mirrorOf><url>https://maven.example.com/</url></mirror></mirrors></settings>`,
  };
  const extra = ["allowed.example.com", "https://u:p%40ss@extra.example.com"];
  const registries = await discoverRegistries({ ...operator(files), TOKEN: "token" }, extra);

  expect(
    Object.fromEntries(loginsOf(registries).map((it) => [it.url.host, it.authorization])),
  ).toEqual({
    "npm.example.com": "Bearer token",
    "allowed.example.com": `Basic ${btoa("u:npm")}`,
    "pip.example.com": `Basic ${btoa("u:pip")}`,
    "maven.example.com": `Basic ${btoa("u:maven")}`,
    "extra.example.com": `Basic ${btoa("u:p@ss")}`,
  });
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
      ".m2/settings.xml": `<settings><mirrors><mirror><mirrorOf>central</mirrorOf><url>${url("maven")}</url></mirror></mirrors></settings>`,
    }),
    [],
  );

  expect(registries.hosts.map(({ host }) => host)).toEqual(
    expect.arrayContaining(["pip", "go", "cargo", "maven"].map((it) => `${it}.example.com`)),
  );
  expect(registries.homeFiles).toEqual({
    ".cargo/config.toml": expect.stringContaining('"sparse+https://cargo.example.com/all/"'),
    ".m2/settings.xml": expect.stringContaining("<url>https://maven.example.com/all/</url>"),
    ".gradle/init.d/forge.gradle": expect.stringContaining(".m2/settings.xml"),
  });
  expect(inside(registries)).not.toContain("dummysecret");
});
