// What a command checks, whatever its options.
import { optionIn, PART, TESTS } from "../shared/ci.js";

const LAUNCHER = /^(?:npx|bunx|pnpx|(?:npm|pnpm|yarn)(?: (?:exec|dlx|run))?)$/;
export const COVERAGE = /^(?:c8|nyc)$/;
const RUNNER = /^(?:vitest|jest|_?mocha|ava|tap|tape|uvu|jasmine|borp)$/;
const LINTER =
  /^(?:tsc|tsgo|vue-tsc|tsd|eslint|oxlint|xo|standard|prettier|oxfmt|biome|stylelint|knip|publint|attw|markdownlint(?:-cli2)?|cspell)$/;

export function withoutLauncher(words: readonly string[]): string[] {
  const length = [2, 1].find((it) => LAUNCHER.test(words.slice(0, it).join(" "))) ?? 0;
  const rest = words.slice(length);
  const start = rest.findIndex((it) => !it.startsWith("-"));
  const [program = "", ...args] = start === -1 ? [] : rest.slice(start);

  return [program.replace(/^(?:\.\/)?node_modules\/\.bin\//, ""), ...args];
}

/** Undefined for a program that is no known runner or linter. */
export function suiteOf(words: readonly string[]): string | undefined {
  const [program = "", ...args] = words;
  if (COVERAGE.test(program)) {
    const start = args.findIndex((it) => RUNNER.test(it) || it === "node");
    return start === -1 ? undefined : suiteOf(args.slice(start));
  }

  const isRunner =
    RUNNER.test(program) ||
    (/^(?:node|tsx)$/.test(program) && args.includes("--test")) ||
    (program === "bun" && args[0] === "test");
  if (!isRunner && !LINTER.test(program)) return undefined;

  // Other settings are another suite, and so are other test files. A linter's paths vary idly.
  const settings = optionIn(
    args,
    "--config",
    "--project",
    ...(program === "prettier" ? [] : ["-c", "-p"]),
  );
  const own = settings && !/^(?:\.\/?)?(?:tsconfig\.json)?$/.test(settings) ? [settings] : [];
  const files = args.filter(
    (it, at) =>
      /^[^-].*[/.*]|^(?:test|spec)s?$/.test(it) &&
      !/^-(?:r|-require|-import|-loader|-config|c)$/.test(args[at - 1] ?? ""),
  );

  const name = [isRunner ? TESTS : program, ...own].join(" ");
  return isRunner && program !== "bun" && files.length > 0
    ? `${name}${PART}${files.join(" ")}`
    : name;
}
