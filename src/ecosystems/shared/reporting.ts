import type { XmlCase } from "./xml-report.js";

/** How an ecosystem's runners come to name every test, with the project's command unchanged. */
export interface Reporting {
  /**
   * Its folder in `assets/runners/`, if it has hooks. There `start.sh`, if any, is read before the
   * command, and `wrap.sh` before each start of a `wrapped` program.
   */
  hooks?: { folder: string; wrapped: readonly string[] };
  /** For a runner that names a test that crashes it only under this assignment. */
  oneAtATime?: { runner: string; variable: string };
  /** Files that a runner writes unasked, in the format of forge.yml's `reports`. */
  written: readonly {
    runner: string;
    globs: readonly string[];
    /** A test's name, where the runner's text does not call it by its suite, class and title. */
    nameOf?(test: XmlCase): string;
  }[];
}
