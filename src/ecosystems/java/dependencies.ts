import type { Dependencies } from "../shared/dependencies.js";

const NO_FETCH =
  "Maven runs a pom's plugins and extensions in order to fetch, so only the artifacts " +
  "that set-up fetched are available.";

export const dependencies: Dependencies = {
  manifests: [/(?:^|\/)pom\.xml$/],
  manifestPrograms: [],
  lockfiles: [],
  otherLockfiles: [],
  settings: [],

  needsLockfile: false,
  hasManifestsAside: false,
  isReadByCompiler: true,

  update: () => ({ kind: "refused", reason: NO_FETCH, stale: false }),
  publishedCopies: async () => [],
};
