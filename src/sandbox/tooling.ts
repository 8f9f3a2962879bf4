// What the sandbox and the workspace are told of each ecosystem. They know none by name.

export type Variables = Readonly<Record<string, string>>;

/** A program with installations of its own, one for each version. */
export interface Tool {
  name: string;
  /** In an installation's `bin`. */
  program: string;
  /** A file or folder that only a whole installation has, and no folder of shims or links. */
  mark: string;
  /** What asdf calls its folder of installations. mise uses `name`. */
  asdfFolder: string;

  /** The installations that the operator gets in a shell. */
  defaultRoots(env: NodeJS.ProcessEnv): string[];
  /** Folders that hold one installation per version, besides mise's and asdf's. */
  managerFolders(env: NodeJS.ProcessEnv): string[];
  /** A text that holds an installation's version, or none. */
  versionAt(root: string): Promise<string>;
  /** The same for the one that is on every command's PATH. Empty if that is never offered. */
  systemVersion(): Promise<string>;

  /** What is mounted: `["."]`, or named parts where the root also holds settings with tokens. */
  parts: readonly string[];
  /** Variables that are set to the root, as a command sees it. */
  rootVariables: readonly string[];
}

/** One command's way out, with paths as the command sees them. */
export interface ProxyAddress {
  host: string;
  port: number;
  url: string;
  /** Only when the operator trusts authorities of their own. `folder` holds the `trustStores`. */
  trust?: { bundle: string; folder: string };
}

/** What commands need in order to use an ecosystem's tools. */
export interface CommandSetup {
  /** For every command. `nodePrefix` is where it finds Forge's own Node. */
  env(nodePrefix: string): Variables;
  /** Without these, tools spend minutes on retries before they say that they are offline. */
  offlineEnv: Variables;
  /** For tools that do not heed `HTTPS_PROXY` and `SSL_CERT_FILE`. */
  proxyEnv(proxy: ProxyAddress): Variables;
  /** A PEM bundle in the tools' own formats, by file name. */
  trustStores(bundle: string): Record<string, Buffer>;

  /** What the system's own installation needs of /etc. They need not exist. */
  systemSettings(): string[];
  /** Files that may hold tokens, and so read as empty. They need not exist. */
  secretSettings(): string[];
  /** What comes with Forge's own Node: folders below its prefix, and their scripts by command. */
  shippedWithNode: readonly { folder: string; programs: Readonly<Record<string, string>> }[];
}

/** What set-up installs in a checkout's `HOME`. Paths are from there. */
export interface HomeLayout {
  /** Folders for the front of the PATH. */
  programs: readonly string[];
  env(home: string): Variables;
  /** Downloads that a new checkout does without, when it copies another's dependencies. */
  leftBehind: readonly string[];
  /** Bash patterns for the text files that hold their checkout's path, which a copy must change. */
  relocated: readonly string[];
}

export interface Tooling {
  tools: readonly Tool[];
  commands: CommandSetup;
  home: HomeLayout;
}

export function combineTooling(all: readonly Tooling[]): Tooling {
  function merged<Value>(
    pick: (each: Tooling) => Readonly<Record<string, Value>>,
  ): Record<string, Value> {
    return Object.fromEntries(all.flatMap((each) => Object.entries(pick(each))));
  }

  return {
    tools: all.flatMap(({ tools }) => tools),
    commands: {
      env: (nodePrefix) => merged(({ commands }) => commands.env(nodePrefix)),
      offlineEnv: merged(({ commands }) => commands.offlineEnv),
      proxyEnv: (proxy) => merged(({ commands }) => commands.proxyEnv(proxy)),
      trustStores: (bundle) => merged(({ commands }) => commands.trustStores(bundle)),
      systemSettings: () => all.flatMap(({ commands }) => commands.systemSettings()),
      secretSettings: () => all.flatMap(({ commands }) => commands.secretSettings()),
      shippedWithNode: all.flatMap(({ commands }) => commands.shippedWithNode),
    },
    home: {
      programs: all.flatMap(({ home }) => home.programs),
      env: (path) => merged(({ home }) => home.env(path)),
      leftBehind: all.flatMap(({ home }) => home.leftBehind),
      relocated: all.flatMap(({ home }) => home.relocated),
    },
  };
}
