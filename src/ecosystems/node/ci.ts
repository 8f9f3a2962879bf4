import {
  type CiReader,
  left,
  optionIn,
  PART,
  PREPARATION,
  READS_NOTHING,
  type Reading,
  TESTS,
} from "../shared/ci.js";
import { quote } from "../shared/package.js";
import type { Manifest } from "./manifest.js";
import { CLIENT, ELSEWHERE, reachedBy, scriptCall, withHooks } from "./script-calls.js";
import { buildScript, checkCommand, FANS_OUT, isUsable, runScript } from "./scripts.js";
import { suiteOf, withoutLauncher } from "./suites.js";

const INSTALLS =
  /^(?:ci|i|install|clean-install|add|rm|remove|uninstall|config|set|cache|store|link|rebuild|ls|list|why|bin|)$/;
const USES_REGISTRY = /^(?:audit|outdated|view|info|dedupe|update|npm)$/;
const BROWSERS = /^(?:playwright|cypress|wdio|karma)$/;
const USUAL_SCRIPT = /^(?:test|lint|build|type-?check)$/;

/** A runner's options that can bring in tests, or run them in another way. */
const SELECTS =
  /^--(?:recursive|f?grep|selectProjects|testMatch|testRegex|testPathIgnorePatterns|roots|rootDir|dir|browser|typecheck|env|environment)(?:[=.]|$)/;

/** These take files as filters on what their settings select. */
const FILTERS_FILES = /^(?:jest|vitest)$/;

/** The packages of the programs that are named otherwise. */
const PROVIDERS: Readonly<Record<string, string>> = {
  tsc: "typescript",
  biome: "@biomejs/biome",
  markdownlint: "markdownlint-cli",
  attw: "@arethetypeswrong/cli",
};

const SOURCE = ["javascript", "jsx", "ts", "tsx"];

export interface NodePackage {
  manifest: Manifest;
  /** The names of its dependencies, and of its workspace's. */
  dependencies: string[];
  client: string;
  launcher: string;
  /** The workspace's root runs this package's tests. */
  testedAbove: boolean;
}

export function nodeCi(place: NodePackage): CiReader {
  return {
    ...READS_NOTHING,
    read: (words) => readScripts(words, place) ?? readClient(words) ?? readProgram(words, place),
    hooks: {
      prettier: { line: "npx prettier --check --ignore-unknown", types: ["text"], walks: true },
      eslint: { line: "npx eslint", types: SOURCE, walks: true },
      "biome-check": { line: "npx biome check", types: ["text"], walks: true },
      "biome-ci": { line: "npx biome ci", types: ["text"], walks: true },
    },
    installerVariables: [/^(?:p?npm_config|YARN|PNPM|COREPACK)_/i, /^NODE_ENV=production$/],
  };
}

function readScripts(
  words: readonly string[],
  { manifest, client, launcher }: NodePackage,
): Reading | undefined {
  const { scripts } = manifest;
  const { names = [], args = [] } = scriptCall(words, scripts) ?? {};
  const [name] = names;
  if (name === undefined) return undefined;

  if (names.length > 1) {
    const script = names.map((it) => runScript(client, it)).join("\n");
    return { kind: "wrapper", name: "scripts", script };
  }

  const build = buildScript(scripts);
  if (build && reachedBy(build, scripts).has(name) && /build|prepare/.test(name))
    return { kind: "preparation", isBuild: true };

  const passed = args.map(quote);
  const bodies = withHooks(name, scripts).map((it) =>
    [scripts[it], ...(it === name ? passed : [])].join(" "),
  );
  const command =
    args.length > 0
      ? [runScript(client, name), ...(client === "npm" ? ["--"] : []), ...passed].join(" ")
      : checkCommand(client, name, scripts);

  // `--watch=false` and the like can mend a script, so its test runner is still looked for.
  const whole = isUsable(name, scripts) ? { command } : { barred: "rewrites" as const };
  return { kind: "wrapper", name, script: bodies.join("\n"), launcher, ...whole };
}

function readClient(words: readonly string[]): Reading | undefined {
  const [program = "", ...rest] = words;
  if (program === "corepack") return PREPARATION;

  const fansOut = FANS_OUT.test(words.join(" "));
  if (!CLIENT.test(program) && !fansOut) return undefined;

  const [first = ""] = rest.filter((it) => !it.startsWith("-"));
  if (INSTALLS.test(first)) return PREPARATION;
  if (rest.includes("publish")) return left("publishes");
  if (USES_REGISTRY.test(first)) return left("network");

  const dir = optionIn(rest, "--prefix", "--dir", "--cwd", "-C");
  if (dir) {
    const others = rest.filter((it) => it !== dir && !ELSEWHERE.test(it)).map(quote);
    return {
      kind: "wrapper",
      name: "folder",
      script: `cd ${quote(dir)} && ${program} ${others.join(" ")}`,
    };
  }

  // Each member of a workspace has its usual scripts as checks of its own.
  if (fansOut || rest.some((it) => ELSEWHERE.test(it))) {
    return rest.some((it) => USUAL_SCRIPT.test(it)) ? PREPARATION : left("no_check");
  }
  return first === "run" && rest.includes("--if-present") ? PREPARATION : undefined;
}

/** A runner that is given no files looks only in the usual places. */
function otherTests(
  program: string,
  args: readonly string[],
  suite: string,
  { scripts }: Manifest,
): string {
  const own = [...reachedBy("test", scripts)].map((it) => scripts[it]).join(" ");
  const files = FILTERS_FILES.test(program) ? [] : (suite.split(PART)[1]?.split(" ") ?? []);
  const isUsual = (file: string): boolean => {
    const [folder = ""] = file.replace(/^\.\//, "").split("/");
    return /^tests?(?:\.|$)/.test(folder) || own.includes(folder);
  };
  const options = args.flatMap((it, at) => {
    const value = it.includes("=") || args[at + 1]?.startsWith("-") ? "" : (args[at + 1] ?? "");
    return SELECTS.test(it) && !own.includes(`${it} ${value}`.trim()) ? `${it} ${value}` : [];
  });

  return [...options, ...files.filter((it) => !isUsual(it))].join(" ");
}

function readProgram(words: readonly string[], place: NodePackage): Reading | undefined {
  const [spec = "", ...args] = withoutLauncher(words);
  const [, program = "", version] = /^(@?[^@]*)(?:@(.+))?$/.exec(spec) ?? [];
  const suite = suiteOf([program, ...args]);
  const provider = PROVIDERS[program] ?? program;
  const isInstalled = place.dependencies.some(
    (it) => it === provider || it.startsWith(`@${program}/`),
  );
  const isLaunched = words[0] !== spec;

  if ([program, ...args.slice(0, 1)].some((it) => /publish|release|deploy/.test(it))) {
    return isLaunched ? left("publishes") : undefined;
  }
  if (BROWSERS.test(program)) return left("network");
  if (isLaunched && args.join() === "--version") return PREPARATION;

  const soundsLikeACheck = /lint|check|test|spell|valid/.test(`${program} ${args[0]}`);
  if (suite === undefined && !(isLaunched && isInstalled && soundsLikeACheck)) {
    // A dependency's program may have any name, and only npx fetches one that is not there.
    const isThere =
      isLaunched && (isInstalled || (CLIENT.test(words[0] ?? "") && words[1] !== "dlx"));
    return isThere ? left("unknown") : undefined;
  }
  if (suite === TESTS && place.testedAbove) return PREPARATION;

  const kept = args.filter((it) => !/^--(?:fix|write|watch(?:All)?)$/.test(it));
  const asCheck = args.includes("--write") && program === "prettier" && !args.includes("--check");
  const line = [...(asCheck ? ["--check"] : []), ...kept].map(quote);
  const check = {
    kind: "check" as const,
    suite: suite ?? [program, ...args].join(" "),
    unsafeAsWritten: kept.length < args.length,
    ...(suite?.startsWith(TESTS) && { extras: otherTests(program, args, suite, place.manifest) }),
  };

  if (program === "node" || program === "bun") return check;
  if (!isLaunched || (isInstalled && !version)) {
    return { ...check, command: [place.launcher, program, ...line].join(" ") };
  }

  // CI downloads it as it goes.
  const wanted = quote(version ? `${provider}@${version}` : provider);
  return {
    ...check,
    command: [program, ...line].join(" "),
    unsafeAsWritten: true,
    install: [`npm install --global --prefix ~/.local ${wanted}`],
  };
}
