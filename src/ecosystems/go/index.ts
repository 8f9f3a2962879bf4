import type { Ecosystem } from "../shared/ecosystem.js";
import { NO_INLINE_TESTS } from "../shared/inline-tests.js";
import { commandLines } from "./command-lines.js";
import { dependencies } from "./dependencies.js";
import { detectGo } from "./detect.js";
import { goCommands, goHome } from "./environment.js";
import { files } from "./files.js";
import { guard } from "./guard.js";
import { imports } from "./imports.js";
import { layout } from "./layout.js";
import { output } from "./output.js";
import { goRegistry } from "./registry.js";
import { reporting } from "./reporting.js";
import { syntax } from "./syntax.js";
import { GO } from "./tools.js";

export const go: Ecosystem = {
  name: "go",
  detect: detectGo,
  files,
  dependencies,
  commandLines,
  output,
  reporting,
  tools: [GO],
  registry: goRegistry,
  commands: goCommands,
  home: goHome,
  inlineTests: NO_INLINE_TESTS,
  layout,
  syntax,
  imports,
  guard,
};
