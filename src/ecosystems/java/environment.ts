import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { CommandSetup, HomeLayout } from "../../sandbox/tooling.js";
import { javaTrustStore } from "./trust-store.js";

const TRUST_STORE = "certificates.jks";

export const javaCommands: CommandSetup = {
  env: () => ({}),
  offlineEnv: {},
  proxyEnv({ host, port, trust }) {
    const options = [
      ...["http", "https"].map((it) => `-D${it}.proxyHost=${host} -D${it}.proxyPort=${port}`),
      // From 3.9, Maven ignores the proxy properties unless it is told.
      "-Daether.connector.http.useSystemProperties=true",
      ...(trust ? [`-Djavax.net.ssl.trustStore=${join(trust.folder, TRUST_STORE)}`] : []),
    ];
    return { JAVA_TOOL_OPTIONS: options.join(" ") };
  },
  trustStores: (bundle) => ({ [TRUST_STORE]: javaTrustStore(bundle) }),

  systemSettings: () => ["/etc/maven/logging", "/etc/maven/m2.conf", ...javaSettings()],
  secretSettings: () => [],
  shippedWithNode: [],
};

export const javaHome: HomeLayout = {
  programs: [],
  // Java takes the home directory from /etc/passwd.
  env: (home) => ({ MAVEN_OPTS: `-Duser.home=${home}` }),
  leftBehind: [],
  relocated: [],
};

/** A distribution's JDK links to these, and does not start without them. */
function javaSettings(): string[] {
  return readdirSync("/etc")
    .filter((name) => /^java(?:-\d+-openjdk)?$/.test(name))
    .map((name) => `/etc/${name}`);
}
