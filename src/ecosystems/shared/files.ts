/** Which files are source, tests and clutter, beyond the conventions that all languages share. */
export interface Files {
  /** Paths of code. */
  code: RegExp;
  /** Paths of code that tests are not expected for. */
  untested: RegExp[];
  /** Matched against a whole path. */
  testFolders: RegExp[];
  /** Matched against a file's name. */
  testNames: RegExp[];
  /** Paths that the build ships, whatever the folders below them are called. */
  shipped: RegExp[];
  /** Imports, as written, of libraries for testing. */
  testLibraries: RegExp[];
  /** Paths that a test runner loads unasked. */
  runnerSettings: RegExp[];
  reach: Reach;
  clutter: Leftovers;
}

/** How one file of tests can change what the tests of another see. */
export interface Reach {
  /** Lines that may alter shared state. One that matches wrongly costs only a run of the suite. */
  signs: RegExp[];
  /** The runners that keep each file's state to itself. */
  isolatingRunners: string[];
}

/** What tools leave behind. Each pattern matches a path up to the end of the folder, or a suffix. */
export interface Leftovers {
  installedFolders: RegExp[];
  cacheFolders: RegExp[];
  builtFolders: RegExp[];
  builtFiles: RegExp[];
}
