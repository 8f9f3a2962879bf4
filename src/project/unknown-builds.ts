// Build files that no ecosystem reads, and the lines of forge.yml that usually suit them.
import { posix } from "node:path";
import { inFolder } from "../ecosystems/shared/package.js";
import { isAside } from "../ecosystems/shared/tree.js";

const DEEPEST = 2;

interface Kind {
  file: RegExp;
  setup?: string;
  build?: string;
  check: string;
  /** It only names commands, so it matters only where nothing else was found. */
  generic?: boolean;
}

const KINDS: readonly Kind[] = [
  { file: /^deno\.jsonc?$/, setup: "deno install", check: "deno test -A" },
  { file: /^meson\.build$/, build: "meson setup build", check: "meson test -C build" },
  {
    file: /^configure\.(?:ac|in)$/,
    build: "autoreconf -i && ./configure && make",
    check: "make check",
  },
  {
    file: /^(?:MODULE\.bazel|WORKSPACE(?:\.bazel)?)$/,
    setup: "bazel fetch //...",
    check: "bazel test //...",
  },
  { file: /^composer\.json$/, setup: "composer install", check: "vendor/bin/phpunit" },
  { file: /^mix\.exs$/, setup: "mix deps.get", check: "mix test" },
  { file: /^rebar\.config$/, setup: "rebar3 get-deps", check: "rebar3 eunit" },
  { file: /^gleam\.toml$/, setup: "gleam deps download", check: "gleam test" },
  { file: /^build\.sbt$/, setup: "sbt update", check: "sbt test" },
  { file: /^build\.xml$/, check: "ant test" },
  { file: /^project\.clj$/, setup: "lein deps", check: "lein -o test" },
  { file: /^deps\.edn$/, setup: "clojure -P -X:test", check: "clojure -X:test" },
  { file: /\.(?:slnx?|[cf]sproj)$/, setup: "dotnet restore", check: "dotnet test --no-restore" },
  { file: /^Package\.swift$/, setup: "swift package resolve", check: "swift test" },
  { file: /^pubspec\.yaml$/, setup: "dart pub get", check: "dart test" },
  { file: /^build\.zig$/, setup: "zig build --fetch", check: "zig build test" },
  { file: /^stack\.yaml$/, setup: "stack test --only-dependencies", check: "stack test" },
  {
    file: /\.cabal$/,
    setup: "cabal update && cabal build --only-dependencies --enable-tests",
    check: "cabal test",
  },
  { file: /^dune-project$/, setup: "opam install . --deps-only --with-test", check: "dune test" },
  {
    file: /^(?:Makefile\.PL|Build\.PL|cpanfile)$/,
    setup: "cpanm --installdeps .",
    check: "prove -l",
  },
  {
    file: /^Project\.toml$/,
    setup: "julia --project -e 'using Pkg; Pkg.instantiate()'",
    check: "julia --project test/runtests.jl",
  },
  { file: /^DESCRIPTION$/, check: "R CMD check ." },
  { file: /\.nimble$/, setup: "nimble install --depsOnly", check: "nimble test" },
  { file: /^shard\.yml$/, setup: "shards install", check: "crystal spec" },
  {
    file: /\.rockspec$/,
    setup: "luarocks install --local --only-deps *.rockspec",
    check: "busted",
  },
  { file: /^SConstruct$/, build: "scons", check: "scons test" },
  { file: /^(?:GNUm|[Mm])akefile$/, check: "make test", generic: true },
  { file: /^\.?[Jj]ustfile$/, check: "just test", generic: true },
  { file: /^Taskfile\.ya?ml$/, check: "task test", generic: true },
];

export interface UnknownBuild {
  /** The outermost files of one kind. */
  paths: string[];
  atRoot: boolean;
  generic: boolean;
  setup: string[];
  build: string[];
  checks: string[];
}

export function findUnknownBuilds(paths: readonly string[]): UnknownBuild[] {
  const depthOf = (path: string): number => path.split("/").length - 1;
  const near = paths
    .filter((path) => depthOf(path) <= DEEPEST && !isAside(path))
    .sort((a, b) => depthOf(a) - depthOf(b));

  return KINDS.flatMap(({ file, setup, build, check, generic = false }) => {
    const found = near.filter((path) => file.test(posix.basename(path)));
    if (found[0] === undefined) return [];

    const dir = posix.dirname(found[0]);
    const there = (command: string | undefined): string[] =>
      inFolder(dir, command ? [command] : []);
    return {
      paths: found.filter((path) => posix.dirname(path) === dir),
      atRoot: dir === ".",
      generic,
      setup: there(setup),
      build: there(build),
      checks: there(check),
    };
  });
}
