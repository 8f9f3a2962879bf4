import type { Files } from "../shared/files.js";

export const files: Files = {
  code: /\.rs$/,
  untested: [],
  testFolders: [],
  testNames: [/^tests?\.rs$/, /_(?:tests?|spec)\.rs$/],
  shipped: [],
  testLibraries: [/^(?:pretty_assertions|insta|proptest|rstest)(?:::|$)/],
  runnerSettings: [/(?:^|\/)(?:\.?nextest\.toml|\.cargo\/config(?:\.toml)?)$/],
  reach: {
    signs: [],
    isolatingRunners: ["cargo"],
  },
  clutter: {
    installedFolders: [],
    cacheFolders: [],
    builtFolders: [],
    builtFiles: [],
  },
};
