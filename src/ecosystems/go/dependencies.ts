import type { Dependencies } from "../shared/dependencies.js";

export const dependencies: Dependencies = {
  manifests: [/(?:^|\/)go\.(?:mod|work)$/],
  manifestPrograms: [],
  lockfiles: ["go.sum", "go.work.sum"],
  otherLockfiles: [],
  settings: [],

  needsLockfile: true,
  hasManifestsAside: false,
  isReadByCompiler: true,

  update: () => ({ kind: "fetch", fetch: "GOVCS='*:off' go mod download all", creates: "go.sum" }),
  publishedCopies: async () => [],
};
