import type { Layout } from "../shared/layout.js";

export const layout: Layout = {
  generated: [],
  settings: [],
  otherSource: [],
  testSupport: [],
  testsAreFoundBy: "folder",
  kindredExtensions: [],
  fixedTestOf: () => undefined,
};
