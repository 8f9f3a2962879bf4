import type { Files } from "../shared/files.js";

export const files: Files = {
  code: /\.go$/,
  untested: [],
  testFolders: [/(?:^|\/)testdata\//i],
  testNames: [/_(?:tests?|spec)\.go$/],
  shipped: [],
  testLibraries: [/^testing(?:\/|$)|\/testify\/|\/gomega$/],
  runnerSettings: [],
  reach: {
    signs: [
      /^func (?:init|TestMain)\(|^var _\b|\bos\.(?:Setenv|Unsetenv|Chdir)\(/,
      // An assignment that declares nothing may be to a variable of the package.
      /(?:^|[{;])\s*(?!err\b|_\b)[\w.*]+(?:\[.*\])? *[-+|&]?=(?!=)/,
    ],
    isolatingRunners: [],
  },
  clutter: {
    installedFolders: [],
    cacheFolders: [],
    builtFolders: [],
    builtFiles: [],
  },
};
