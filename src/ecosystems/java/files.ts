import type { Files } from "../shared/files.js";

export const files: Files = {
  code: /\.(?:java|kt|scala)$/,
  untested: [],
  testFolders: [
    // Gradle source sets such as `src/androidTest`.
    /(?:^|\/)src\/[a-z]+Test\//,
  ],
  testNames: [
    /(?:Tests?|TestCase|[a-z]IT)\.(?:java|kt|scala|groovy)$/,
    /^Test[A-Z]\w*\.(?:java|kt)$/,
  ],
  shipped: [/(?:^|\/)src\/main\//],
  testLibraries: [/^(?:junit|org\.(?:junit|testng|assertj|hamcrest|mockito))\./],
  runnerSettings: [/(?:^|\/)(?:junit-platform\.properties|testng\.xml)$/],
  reach: {
    signs: [/\bstatic\s*\{|mockStatic|\b[A-Z]\w*\.\w+\s*=(?!=)/],
    isolatingRunners: [],
  },
  clutter: {
    installedFolders: [],
    cacheFolders: [/(?:^|\/)\.gradle\//],
    builtFolders: [],
    builtFiles: [/\.class$/],
  },
};
