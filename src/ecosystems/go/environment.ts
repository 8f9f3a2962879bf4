import type { CommandSetup, HomeLayout } from "../../sandbox/tooling.js";

export const goCommands: CommandSetup = {
  env: () => ({ GOTOOLCHAIN: "local", GOFLAGS: "-modcacherw" }),
  offlineEnv: { GOPROXY: "off" },
  proxyEnv: () => ({}),
  trustStores: () => ({}),

  systemSettings: () => [],
  secretSettings: () => [],
  shippedWithNode: [],
};

export const goHome: HomeLayout = {
  programs: [],
  env: () => ({}),
  leftBehind: [],
  relocated: [],
};
