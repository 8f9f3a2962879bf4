import { join } from "node:path";
import { homeOf, textOf } from "../../sandbox/operator-files.js";
import { configuredHost, listedHost, type Registry, registryUrl } from "../shared/registry.js";
import { tableOf, textsOf, yamlOf } from "../shared/tree.js";

const PUBLIC_GEMS = ["rubygems.org", "index.rubygems.org"];

/** How Bundler spells `mirror.all`, `mirror.rubygems.org` and `mirror.https://rubygems.org`. */
const MIRROR = /^BUNDLE_MIRROR__(?:ALL|(?:HTTPS:\/\/)?RUBYGEMS__ORG\/?)$/;

export async function rubyRegistry(env: NodeJS.ProcessEnv): Promise<Registry> {
  const stored = tableOf(yamlOf(textOf(join(homeOf(env), ".bundle/config"))));
  const [setting] = [...Object.entries(env), ...Object.entries(stored)].flatMap(([name, value]) =>
    MIRROR.test(name) && value ? textsOf(value) : [],
  );
  if (!setting) return { hosts: PUBLIC_GEMS.map(listedHost), env: {}, certificateFiles: [] };

  const url = registryUrl("Bundler's mirror", setting);
  return {
    hosts: [configuredHost(url)],
    env: { BUNDLE_MIRROR__RUBYGEMS__ORG: url.href },
    certificateFiles: [],
  };
}
