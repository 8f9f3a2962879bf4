import type { Ecosystem } from "../shared/ecosystem.js";
import { NO_INLINE_TESTS } from "../shared/inline-tests.js";
import { commandLines } from "./command-lines.js";
import { dependencies } from "./dependencies.js";
import { detectMaven } from "./detect.js";
import { javaCommands, javaHome } from "./environment.js";
import { files } from "./files.js";
import { guard } from "./guard.js";
import { imports } from "./imports.js";
import { layout } from "./layout.js";
import { output } from "./output.js";
import { javaRegistry } from "./registry.js";
import { reporting } from "./reporting.js";
import { syntax } from "./syntax.js";
import { JAVA, MAVEN } from "./tools.js";

export const java: Ecosystem = {
  name: "java",
  detect: detectMaven,
  files,
  dependencies,
  commandLines,
  output,
  reporting,
  tools: [JAVA, MAVEN],
  registry: javaRegistry,
  commands: javaCommands,
  home: javaHome,
  inlineTests: NO_INLINE_TESTS,
  layout,
  syntax,
  imports,
  guard,
};
