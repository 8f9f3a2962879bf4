import type { Ecosystem } from "../shared/ecosystem.js";
import { commandLines } from "./command-lines.js";
import { dependencies } from "./dependencies.js";
import { detectRust } from "./detect.js";
import { rustCommands, rustHome } from "./environment.js";
import { files } from "./files.js";
import { guard } from "./guard.js";
import { imports } from "./imports.js";
import { inlineTests } from "./inline-tests.js";
import { layout } from "./layout.js";
import { output } from "./output.js";
import { rustRegistry } from "./registry.js";
import { reporting } from "./reporting.js";
import { syntax } from "./syntax.js";
import { RUST } from "./tools.js";

export const rust: Ecosystem = {
  name: "rust",
  detect: detectRust,
  files,
  dependencies,
  commandLines,
  output,
  reporting,
  tools: [RUST],
  registry: rustRegistry,
  commands: rustCommands,
  home: rustHome,
  inlineTests,
  layout,
  syntax,
  imports,
  guard,
};
