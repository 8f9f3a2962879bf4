/** Patterns over a whole path, for what a file is there for. */
export interface PathPatterns {
  /** Built, or copied from another project. */
  generated: readonly RegExp[];
  settings: readonly RegExp[];
  /** Listed as source by the map alone, such as type declarations. */
  otherSource: readonly RegExp[];
}

/** For a build that names each of its source files, and fails if one is missing. */
export interface Listing {
  /** Paths of the files that name them. */
  lists: readonly RegExp[];
  /** The text of a file that the build accepts, and that does nothing. */
  blankOf(path: string): string;
}

/** Where a language's projects keep what, and how their tests belong to their code. */
export interface Layout extends PathPatterns {
  /** Files among the tests that hold none, whatever else their names say. */
  testSupport: readonly RegExp[];
  /** Whether the runners go by a file's name, or take every file of a test folder. */
  testsAreFoundBy: "name" | "folder";
  /** Extensions so alike that a test with one may be named after a file with another. */
  kindredExtensions: readonly RegExp[];
  /** The one path that a test named after this file can have, where the language fixes it. */
  fixedTestOf(path: string): string | undefined;
  listing?: Listing;
}
