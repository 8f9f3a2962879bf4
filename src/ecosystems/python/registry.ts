import { join } from "node:path";
import { configHome, homeOf, textOf } from "../../sandbox/operator-files.js";
import {
  configuredHost,
  listedHost,
  netrcLogin,
  type Registry,
  registryUrl,
} from "../shared/registry.js";

const PUBLIC_PYPI = ["pypi.org", "files.pythonhosted.org"];

export async function pythonRegistry(env: NodeJS.ProcessEnv): Promise<Registry> {
  const certificateFiles = [env.PIP_CERT ?? pipSetting(env, "cert"), env.REQUESTS_CA_BUNDLE];
  const setting =
    env.PIP_INDEX_URL || env.UV_DEFAULT_INDEX || env.UV_INDEX_URL || pipSetting(env, "index-url");
  const index = setting ? registryUrl("PIP_INDEX_URL", setting) : undefined;

  const further =
    env.PIP_EXTRA_INDEX_URL || env.UV_EXTRA_INDEX_URL || pipSetting(env, "extra-index-url");
  const extras = (further?.match(/\S+/g) ?? []).map((url, at) =>
    registryUrl(`Entry ${at + 1} of PIP_EXTRA_INDEX_URL`, url),
  );

  const all = [...(index ? [index] : []), ...extras];
  const plain = all.filter(({ protocol }) => protocol === "http:").map(({ host }) => host);
  const isPublic = !index || all.some(({ hostname }) => hostname === "pypi.org");

  return {
    hosts: [
      ...all.map((url) => configuredHost(url, netrcLogin(env, url))),
      ...(isPublic ? PUBLIC_PYPI.map(listedHost) : []),
    ],
    env: {
      ...(index && { PIP_INDEX_URL: index.href, UV_DEFAULT_INDEX: index.href }),
      ...(extras.length > 0 && {
        PIP_EXTRA_INDEX_URL: extras.join(" "),
        UV_INDEX: extras.join(" "),
      }),
      ...(plain.length > 0 && { PIP_TRUSTED_HOST: plain.join(" ") }),
    },
    certificateFiles,
  };
}

/** A key of pip.conf, from the first file that has it. */
function pipSetting(env: NodeJS.ProcessEnv, key: string): string | undefined {
  // As for pip itself, this turns every file off.
  if (env.PIP_CONFIG_FILE === "/dev/null") return undefined;

  const files = [
    ...(env.PIP_CONFIG_FILE ? [env.PIP_CONFIG_FILE] : []),
    join(configHome(env), "pip/pip.conf"),
    join(homeOf(env), ".pip/pip.conf"),
    "/etc/pip.conf",
  ];
  // A value goes on over the indented lines below it.
  const value = "(.*(?:\\r?\\n[ \\t]+\\S.*)*)";
  const line = new RegExp(`^${key.replaceAll("-", "[-_]")} *[=:]${value}`, "m");
  return line.exec(files.map(textOf).join("\n"))?.[1]?.trim();
}
