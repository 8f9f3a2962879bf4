import type { Ecosystem } from "../shared/ecosystem.js";
import { NO_INLINE_TESTS } from "../shared/inline-tests.js";
import { commandLines } from "./command-lines.js";
import { dependencies } from "./dependencies.js";
import { detectNode } from "./detect.js";
import { nodeCommands, nodeHome } from "./environment.js";
import { files } from "./files.js";
import { guard } from "./guard.js";
import { imports } from "./imports.js";
import { layout } from "./layout.js";
import { output } from "./output.js";
import { nodeRegistry } from "./registry.js";
import { reporting } from "./reporting.js";
import { syntax } from "./syntax.js";
import { NODE } from "./tools.js";

export const node: Ecosystem = {
  name: "node",
  detect: detectNode,
  files,
  dependencies,
  commandLines,
  output,
  reporting,
  tools: [NODE],
  registry: nodeRegistry,
  commands: nodeCommands,
  home: nodeHome,
  inlineTests: NO_INLINE_TESTS,
  layout,
  syntax,
  imports,
  guard,
};
