import type { Layout } from "../shared/layout.js";

export const layout: Layout = {
  generated: [/(?:^|\/)node_modules\//],
  settings: [],
  otherSource: [/\.d\.[cm]?ts$/],
  testSupport: [],
  testsAreFoundBy: "folder",
  kindredExtensions: [/^(?:[cm]?[jt]sx?|vue|svelte)$/],
  fixedTestOf: () => undefined,
};
