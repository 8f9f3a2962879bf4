import type { CommandSetup, HomeLayout, Tool } from "../../sandbox/tooling.js";
import type { ActionCall } from "./ci.js";
import type { CommandLines } from "./command-lines.js";
import type { Dependencies } from "./dependencies.js";
import type { Files } from "./files.js";
import type { Guard } from "./guard.js";
import type { Imports } from "./imports.js";
import type { InlineTests } from "./inline-tests.js";
import type { Layout } from "./layout.js";
import type { Output } from "./output/output.js";
import type { Package } from "./package.js";
import type { Registry } from "./registry.js";
import type { Reporting } from "./reporting.js";
import type { Syntax } from "./syntax.js";
import type { Runtime } from "./tool.js";
import type { Tree } from "./tree.js";

/** All that Forge knows of one language and its tools. `defineEcosystem` fills in empty parts. */
export interface Ecosystem {
  name: string;
  /** Finds its packages and their commands. `workflows` and `actions` are what its CI runs. */
  detect(tree: Tree, workflows: string, actions?: readonly ActionCall[]): Promise<Package[]>;
  /** The ecosystems whose package gives way where this one finds a package in the same folder. */
  replaces?: readonly string[];
  files: Files;
  dependencies: Dependencies;
  commandLines: CommandLines;
  output: Output;
  reporting: Reporting;

  /** How its toolchains are found, versioned and mounted. */
  tools: readonly (Runtime | Tool)[];
  /** Reads the operator's machine, never a repository. */
  registry(env: NodeJS.ProcessEnv): Promise<Registry>;
  commands: CommandSetup;
  home: HomeLayout;

  inlineTests: InlineTests;
  layout: Layout;
  syntax: Syntax;
  imports: Imports;
  guard: Guard;
}
