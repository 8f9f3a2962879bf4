import { expect, test } from "vitest";
import { javaRegistry } from "../../../src/ecosystems/java/registry.js";
import { writeFiles } from "../../support/git.js";
import { tempDir } from "../../support/temp.js";

function registryWith(settings) {
  const home = tempDir();
  writeFiles(home, { ".m2/settings.xml": settings });
  return javaRegistry({ HOME: home });
}

test("the mirror is the first for Central, in a file as people save it", async () => {
  const lines = [
    '\uFEFF<?xml version="1.0" encoding="UTF-8"?>',
    '<settings xmlns="http://maven.apache.org/SETTINGS/1.0.0"><mirrors>',
    "<!-- <mirror><mirrorOf>*</mirrorOf><url>https://old.example.com/</url></mirror> -->",
    "<mirror><mirrorOf>snapshots</mirrorOf><url>https://other.example.com/</url></mirror>",
    "<mirror><mirrorOf>own, central</mirrorOf><url>",
    "  https://maven.example.com/r&amp;d/",
    "</url></mirror></mirrors></settings>",
  ];
  const { hosts, homeFiles } = await registryWith(lines.join("\r\n"));
  const { url, shown } = hosts[0].login;

  expect(url.href).toBe("https://maven.example.com/r&d/");
  expect(homeFiles).toEqual({
    ".m2/settings.xml":
      "<settings><mirrors><mirror><id>mirror</id><mirrorOf>*</mirrorOf>" +
      `<url>${shown}</url></mirror></mirrors></settings>\n`,
  });
});

test.each(["", "<settings/>", "<settings><mirrors/></settings>"])(
  "%j names no mirror",
  async (settings) => {
    const { hosts, homeFiles } = await registryWith(settings);

    expect(hosts.map(({ host }) => host)).toEqual(["repo.maven.apache.org", "repo1.maven.org"]);
    expect(homeFiles).toBeUndefined();
  },
);

test("a broken file is named, and not quoted", async () => {
  await expect(registryWith("<settings><!-- dummysecret")).rejects.toThrow(
    /^Maven's settings in \S+settings\.xml are broken: they are not well-formed XML\.$/,
  );
});
