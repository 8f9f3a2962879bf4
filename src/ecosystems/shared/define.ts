// Lets an ecosystem say only what is true of it. Whatever it leaves out matches and does nothing.
import { NONE } from "./dependencies.js";
import type { Ecosystem } from "./ecosystem.js";
import type { Files } from "./files.js";
import { NO_INLINE_TESTS } from "./inline-tests.js";

type Parts = Omit<Ecosystem, "name" | "detect">;

/** A part that is made of parts, with any of their fields. */
type Nested<Part> = { [Key in keyof Part]?: Partial<Part[Key]> };

type Flat = Omit<Parts, "replaces" | "tools" | "registry" | "files" | "output" | "guard">;

export interface Description
  extends Pick<Ecosystem, "name" | "detect">,
    Partial<Pick<Parts, "replaces" | "tools" | "registry">>,
    Nested<Flat> {
  files?: Partial<Omit<Files, "clutter">> & Nested<Pick<Files, "clutter">>;
  output?: Nested<Parts["output"]>;
  guard?: Nested<Parts["guard"]>;
}

const NEVER = /(?!)/;

const EMPTY: Parts = {
  files: {
    code: NEVER,
    untested: [],
    testFolders: [],
    testNames: [],
    shipped: [],
    testLibraries: [],
    runnerSettings: [],
    // Until an ecosystem says otherwise, any line of a test may reach the others.
    reach: { signs: [/\S/], isolatingRunners: [] },
    clutter: { installedFolders: [], cacheFolders: [], builtFolders: [], builtFiles: [] },
  },
  dependencies: {
    manifests: [],
    manifestPrograms: [],
    lockfiles: [],
    otherLockfiles: [],
    settings: [],
    needsLockfile: false,
    hasManifestsAside: false,
    isReadByCompiler: false,
    update: () => NONE,
    publishedCopies: async () => [],
  },
  commandLines: {
    runners: [],
    launchers: [],
    toolFolders: [],
    testScripts: [],
    preparations: [],
    redirectingVariables: [],
    codeArguments: [],
    codeLines: [],
    proofVariables: [],
    definingFiles: [],
    scripts: [],
  },
  output: {
    parsers: { runners: [], compilers: [], linters: [], greedy: [] },
    dialect: {
      kinds: {},
      isMissingModuleOwn: () => undefined,
      places: [],
      reversedTrace: undefined,
      libraries: [],
      frames: [],
      libraryFrames: [],
    },
    phrases: {
      crash: [],
      passing: [],
      preamble: [],
      scaffold: [],
      harmless: [],
      untelling: [],
      epilogue: [],
      outage: [],
      unauthorised: [],
      wrongVersion: [],
    },
  },
  reporting: { written: [] },

  tools: [],
  registry: async () => ({ hosts: [], env: {}, certificateFiles: [] }),
  commands: {
    env: () => ({}),
    offlineEnv: {},
    proxyEnv: () => ({}),
    trustStores: () => ({}),
    systemSettings: () => [],
    secretSettings: () => [],
    shippedWithNode: [],
  },
  home: { programs: [], env: () => ({}), leftBehind: [], relocated: [] },

  inlineTests: NO_INLINE_TESTS,
  layout: {
    generated: [],
    settings: [],
    otherSource: [],
    testSupport: [],
    testsAreFoundBy: "name",
    kindredExtensions: [],
    fixedTestOf: () => undefined,
  },
  syntax: {
    grammars: [],
    nodes: new Map(),
    importsOf: () => [],
    importsInText: () => [],
    moduleOf: () => undefined,
    isExported: () => false,
    main: NEVER,
  },
  imports: { manifests: new Map(), unit: "file", createResolver: () => () => undefined },
  guard: {
    code: { query: "", modifiers: {} },
    vocabulary: {
      spellings: {},
      meanings: [],
      directives: [],
      assertingDirectives: [],
      snapshots: [],
      fixtures: [],
      snapshotHeaders: [],
    },
    settings: {
      toolFiles: [],
      sharedFiles: [],
      commandFiles: [],
      toolKeys: [],
      testTools: [],
      namedElements: {},
      excludes: [],
      includes: [],
      narrows: [],
      strict: [],
      lax: [],
      commandKeys: [],
      argumentKeys: [],
      argumentValues: [],
      runsTests: [],
      runsLinter: [],
      runsTypeCheck: [],
      escapes: [],
    },
  },
};

export function defineEcosystem(own: Description): Ecosystem {
  const { files, output, guard } = EMPTY;

  return {
    ...EMPTY,
    ...own,
    files: { ...files, ...own.files, clutter: { ...files.clutter, ...own.files?.clutter } },
    dependencies: { ...EMPTY.dependencies, ...own.dependencies },
    commandLines: { ...EMPTY.commandLines, ...own.commandLines },
    output: {
      parsers: { ...output.parsers, ...own.output?.parsers },
      dialect: { ...output.dialect, ...own.output?.dialect },
      phrases: { ...output.phrases, ...own.output?.phrases },
    },
    reporting: { ...EMPTY.reporting, ...own.reporting },
    commands: { ...EMPTY.commands, ...own.commands },
    home: { ...EMPTY.home, ...own.home },
    inlineTests: { ...EMPTY.inlineTests, ...own.inlineTests },
    layout: { ...EMPTY.layout, ...own.layout },
    syntax: { ...EMPTY.syntax, ...own.syntax },
    imports: { ...EMPTY.imports, ...own.imports },
    guard: {
      code: { ...guard.code, ...own.guard?.code },
      vocabulary: { ...guard.vocabulary, ...own.guard?.vocabulary },
      settings: { ...guard.settings, ...own.guard?.settings },
    },
  };
}
