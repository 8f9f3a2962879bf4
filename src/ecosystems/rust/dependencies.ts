import type { Dependencies } from "../shared/dependencies.js";

export const dependencies: Dependencies = {
  manifests: [/(?:^|\/)Cargo\.toml$/],
  manifestPrograms: [],
  lockfiles: ["Cargo.lock"],
  otherLockfiles: [],
  settings: [/(?:^|\/)\.cargo\/config(?:\.toml)?$/],

  needsLockfile: false,
  hasManifestsAside: false,
  isReadByCompiler: true,

  // Cargo refuses a crate whose targets are missing.
  update: () => ({ kind: "fetch", fetch: "cargo fetch", stubs: /\.rs$/ }),
  publishedCopies: async () => [],
};
