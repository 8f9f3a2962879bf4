import { expect, test } from "vitest";
import { rubyRegistry } from "../../../src/ecosystems/ruby/registry.js";
import { writeFiles } from "../../support/git.js";
import { tempDir } from "../../support/temp.js";

test("Bundler's mirror takes the place of RubyGems, and its password stays outside", async () => {
  const HOME = tempDir();
  expect((await rubyRegistry({ HOME })).hosts[0]).toMatchObject({ host: "rubygems.org" });

  const line = 'BUNDLE_MIRROR__HTTPS://RUBYGEMS__ORG/: "https://me:dummy@gems.example.com/all/"';
  writeFiles(HOME, { ".bundle/config": `---\n${line}\n` });
  const { hosts, env } = await rubyRegistry({ HOME });

  expect(hosts).toMatchObject([{ host: "gems.example.com" }]);
  expect(env).toEqual({ BUNDLE_MIRROR__RUBYGEMS__ORG: "https://gems.example.com/all/" });
});
