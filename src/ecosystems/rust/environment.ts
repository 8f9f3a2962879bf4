import type { CommandSetup, HomeLayout } from "../../sandbox/tooling.js";

export const rustCommands: CommandSetup = {
  env: () => ({}),
  offlineEnv: { CARGO_NET_OFFLINE: "true" },
  proxyEnv: ({ trust }) => ({ ...(trust && { CARGO_HTTP_CAINFO: trust.bundle }) }),
  trustStores: () => ({}),

  systemSettings: () => [],
  secretSettings: () => [],
  shippedWithNode: [],
};

export const rustHome: HomeLayout = {
  programs: [],
  env: () => ({}),
  leftBehind: [],
  relocated: [],
};
