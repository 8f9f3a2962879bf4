// Which tests a call of pytest selects, beyond those of a bare one.
import { posix } from "node:path";
import picomatch from "picomatch";
import type { CheckReading } from "../shared/ci.js";
import { isWithin, quote } from "../shared/package.js";
import { callsOf } from "../shared/shell.js";
import { type Tree, textsOf, valueAt } from "../shared/tree.js";
import { parseIni } from "./task-runners.js";

const PYTEST = "python3 -m pytest -rA --show-capture=no --maxfail=0";

/** They change how tests run or are reported, or only leave some out. */
const IDLE =
  /^(?:-[vqsxl]+$|-[rnp]|--(?:cov|no-cov|junit|log|durations|tb|color|verbos|quiet|capture|show|no-header|no-summary|strict|maxfail|exitfirst|continue-on|numprocesses|maxprocesses|dist|parallel|timeout|basetemp|cache|ignore|deselect|html|self-contained|report|json-report|disable-(?:pytest-)?warnings|full-?trace|random|reruns|instafail|force-sugar|benchmark-(?:disable|skip)|doctest-continue))/;
const TAKES_VALUE =
  /^(?:-[mkcoprnW]|--(?:cov|cov-report|cov-config|cov-fail-under|junit-?xml|tb|color|durations|maxfail|numprocesses|dist|timeout|basetemp|ignore|ignore-glob|deselect|html|reruns|doctest-glob|rootdir|log[\w-]*))$/;
const FOR_DOCTESTS = /^--doctest-(?:modules|glob)/;

interface Arguments {
  paths: string[];
  /** Each with its value, after `=`. */
  options: string[];
}

export interface PytestSettings {
  /** The package's files, from its folder. */
  files: string[];
  /** Those named as tests. */
  tests: string[];
  /** Those that a bare call collects. */
  usual: ReadonlySet<string>;
  /** `addopts`. */
  options: string[];
}

export async function readPytest(
  tree: Tree,
  dir: string,
  pyproject: unknown,
): Promise<PytestSettings> {
  const ini = async (file: string, section: string): Promise<unknown> => {
    const values = parseIni(await tree.text(dir, file)).get(section);
    return values && Object.fromEntries([...values].map(([key, it]) => [key, it.join(" ")]));
  };
  const table =
    (await ini("pytest.ini", "pytest")) ??
    valueAt(pyproject, "tool", "pytest", "ini_options") ??
    valueAt(pyproject, "tool", "pytest") ??
    (await ini("tox.ini", "pytest")) ??
    (await ini("setup.cfg", "tool:pytest"));

  function words(key: string): string[] {
    const value = valueAt(table, key);
    if (typeof value !== "string") return textsOf(value);
    return callsOf(`pytest ${value.replaceAll("\n", " ")}`)[0]?.words.slice(1) ?? [];
  }

  const { paths, options } = argumentsOf(words("addopts"));
  const roots = [...paths, ...words("testpaths")];
  const ignored = options.flatMap((it) => /^--ignore(?:-glob)?=(.+)/.exec(it)?.[1] ?? []);
  const names = words("python_files");
  const isTest = picomatch(names.length > 0 ? names : ["test_*.py", "*_test.py"], {
    basename: true,
  });

  const files = tree.paths.filter((it) => isWithin(dir, it)).map((it) => posix.relative(dir, it));
  const tests = files.filter((it) => isTest(it));
  const left = new Set(below(ignored, tests));
  const usual = (roots.length > 0 ? below(roots, tests) : tests).filter((it) => !left.has(it));
  return { files, tests, usual: new Set(usual), options };
}

/**
 * What the call adds, where `from` leads from the package to its folder. If that can run without
 * the usual tests, `command` does so.
 */
export function selectionOf(
  args: readonly string[],
  from: string,
  settings: PytestSettings,
): Pick<CheckReading, "extras" | "command"> {
  const { files, tests, usual } = settings;
  const given = argumentsOf(args);
  const paths = given.paths.length === 0 && from !== "." ? ["."] : given.paths;

  const options = given.options.filter((it) => !IDLE.test(it) && !settings.options.includes(it));
  const doctests = options.filter((it) => FOR_DOCTESTS.test(it));
  const filters = options.filter((it) => /^-[mk]=/.test(it));
  const unknown = options.filter((it) => !doctests.includes(it) && !filters.includes(it));

  // A filter only narrows, unless it takes the place of one in `addopts`.
  const replacedBy = (filter: string): string | undefined =>
    settings.options.findLast((it) => it.startsWith(filter.slice(0, 3)));
  const widening = filters.filter(replacedBy);

  const at = (path: string): string[] => [posix.join(from, path.split("::")[0] ?? "")];
  const repeats = (path: string): boolean => below(at(path), tests).some((it) => usual.has(it));
  const adds = (path: string): boolean =>
    path.startsWith("$GITHUB_") ||
    below(at(path), files).some(
      (it) => !usual.has(it) && (tests.includes(it) || it === at(path)[0]),
    );
  const added = paths.filter((it) => adds(it) || (doctests.length > 0 && !repeats(it)));

  const extras = [...unknown, ...doctests, ...widening, ...added].join(" ");
  if (!extras) return {};
  if (unknown.length > 0 || usual.size === 0) return { extras };

  const isOpposite = (filter: string): boolean =>
    !!replacedBy(filter)
      ?.slice(3)
      .split(" and ")
      .includes(`not ${filter.slice(3)}`);
  const isApart =
    widening.length > 0
      ? doctests.length === 0 && widening.every(isOpposite)
      : added.length > 0 && !added.some(repeats);
  if (!isApart) return { extras };

  const kept = given.options.filter(
    (it) => options.includes(it) || /^(?:-p|--ignore|--deselect)/.test(it),
  );
  const words = [
    ...kept.flatMap((it) => (/^-\w=/.test(it) ? [it.slice(0, 2), it.slice(3)] : it)),
    // A part of the tests would miss the coverage that the whole must reach.
    ...(settings.options.some((it) => /^--cov\b/.test(it)) ? ["--no-cov"] : []),
    ...(widening.length > 0 ? given.paths : added).flatMap((it) =>
      it.includes("*") ? below(at(it), files).map((file) => posix.relative(from, file)) : it,
    ),
  ];
  const command = [PYTEST, ...words.map(quote)].join(" ");

  // pytest exits with 5 where it finds no test, as in modules that have no doctest.
  return { extras, command: doctests.length > 0 ? `${command} || test $? = 5` : command };
}

function argumentsOf(words: readonly string[]): Arguments {
  const found: Arguments = { paths: [], options: [] };
  const rest = words.filter((it) => it !== "--");

  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (!word.startsWith("-")) found.paths.push(word);
    else if (TAKES_VALUE.test(word) && /^[^-]/.test(rest[0] ?? ""))
      found.options.push(`${word}=${rest.shift()}`);
    else found.options.push(word.replace(/^(-[mk])[= ]?(?=.)/, "$1="));
  }
  return found;
}

/** The files that these paths or patterns name, or hold. */
function below(paths: readonly string[], files: readonly string[]): string[] {
  const matchers = paths.map((path) => {
    const bare = posix.normalize(path).replace(/(?<=.)\/$/, "");
    return bare.includes("*")
      ? picomatch([bare, `${bare}/**`])
      : (file: string) => isWithin(bare, file);
  });
  return files.filter((file) => matchers.some((matches) => matches(file)));
}
