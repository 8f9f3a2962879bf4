import type { Layout } from "../shared/layout.js";

export const layout: Layout = {
  generated: [],
  settings: [/(?:^|\/)pom\.xml$/, /\.(?:gradle|kts|properties)$/],
  otherSource: [],
  testSupport: [],
  testsAreFoundBy: "name",
  kindredExtensions: [],
  fixedTestOf: () => undefined,
};
