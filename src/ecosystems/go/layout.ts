import type { Layout } from "../shared/layout.js";

export const layout: Layout = {
  generated: [/\.pb\.go$/, /(?:^|\/)go\.sum$/],
  settings: [/(?:^|\/)go\.mod$/],
  otherSource: [],
  testSupport: [],
  testsAreFoundBy: "name",
  kindredExtensions: [],
  fixedTestOf: (path) => (path.endsWith(".go") ? path.replace(/\.go$/, "_test.go") : undefined),
};
