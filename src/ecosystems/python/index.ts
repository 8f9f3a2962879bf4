import type { Ecosystem } from "../shared/ecosystem.js";
import { NO_INLINE_TESTS } from "../shared/inline-tests.js";
import { commandLines } from "./command-lines.js";
import { dependencies } from "./dependencies.js";
import { detectPython } from "./detect.js";
import { pythonCommands, pythonHome } from "./environment.js";
import { files } from "./files.js";
import { guard } from "./guard.js";
import { imports } from "./imports.js";
import { layout } from "./layout.js";
import { output } from "./output.js";
import { pythonRegistry } from "./registry.js";
import { reporting } from "./reporting.js";
import { syntax } from "./syntax.js";
import { PYTHON } from "./tools.js";

export const python: Ecosystem = {
  name: "python",
  detect: detectPython,
  files,
  dependencies,
  commandLines,
  output,
  reporting,
  tools: [PYTHON],
  registry: pythonRegistry,
  commands: pythonCommands,
  home: pythonHome,
  inlineTests: NO_INLINE_TESTS,
  layout,
  syntax,
  imports,
  guard,
};
