import {
  type CiReader,
  left,
  PREPARATION,
  READS_NOTHING,
  type Reading,
  TESTS,
} from "../shared/ci.js";

/** They choose which code is compiled at all. */
const FEATURES = /--(?:all|no-default)-features|(?:--features|-F)[ =][^-\s]\S*(?: [^-\s]\S*)*/g;

export const rustCi: CiReader = {
  ...READS_NOTHING,
  read,
  hooks: {
    fmt: { line: "cargo fmt", types: ["rust"], walks: true },
  },
  action: (name, { command, args = "" }) =>
    name === "actions-rs/cargo" && command ? `cargo ${command} ${args}` : undefined,
  installerVariables: [
    /^(?:CARGO_(?:HOME|NET|REGISTR|TARGET|BUILD)|RUSTUP_|RUSTC_WRAPPER|SCCACHE_)/,
  ],
};

function read([program, ...args]: readonly string[]): Reading | undefined {
  if (program === "rustup") return PREPARATION;
  if (program !== "cargo") return undefined;

  const [command = ""] = args.filter((it) => !/^[+-]/.test(it));
  if (args.some((it) => /^\+(?!stable)|^--target(?:=|$)|^-Z/.test(it))) return left("platform");

  const features = args.join(" ").match(FEATURES)?.join(" ");
  if (features && /^(?:build|check)$/.test(command)) {
    return { kind: "check", suite: `build ${features}` };
  }

  switch (command) {
    case "test":
    case "nextest":
    case "llvm-cov":
    case "tarpaulin": {
      const ignored = args.filter((it) => /^--(?:include-|run-)?ignored\b/.test(it));
      return { kind: "check", suite: TESTS, extras: [features ?? [], ...ignored].flat().join(" ") };
    }
    case "fmt": {
      const unsafeAsWritten = !args.includes("--check");
      return { kind: "check", suite: command, command: "cargo fmt --all --check", unsafeAsWritten };
    }
    case "clippy":
    case "doc":
      return args.includes("--fix") ? left("rewrites") : { kind: "check", suite: command };
    case "bench":
    case "run":
    case "package":
    case "update":
      return left("no_check");
    case "publish":
      return left("publishes");
    default:
      return /^(?:build|check|clean|tree|version|fetch|install|generate-lockfile|)$/.test(command)
        ? PREPARATION
        : left("program");
  }
}
