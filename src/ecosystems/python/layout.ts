import type { Layout } from "../shared/layout.js";

export const layout: Layout = {
  generated: [/_pb2\.py$/],
  settings: [/requirements[\w-]{0,20}\.txt$/],
  otherSource: [/\.pyi$/],
  testSupport: [/(?:^|\/)(?:conftest|__init__)\.py$/],
  testsAreFoundBy: "name",
  kindredExtensions: [],
  fixedTestOf: () => undefined,
};
