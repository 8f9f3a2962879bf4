import type { FailureKind } from "../test-output.js";
import { mentionsLibrary } from "./paths.js";

/** The first match decides. An assertion comes first, since it may quote any other message. */
const KINDS: readonly [FailureKind, RegExp][] = [
  ["assertion", /^[\w.]*(?:Assertion|ComparisonFailure)|^(?:Error: )?(?:assert|expect\()/],
  ["missing_command", /command not found|^\S*sh: .*: not found$|Missing script: |spawn \S+ ENOENT/],
  [
    "timeout",
    /timed out|Exceeded timeout|Timeout of \d|Timeout >|Timeout(?:Error|Exception)|timeout!/,
  ],
  ["missing_code", /is not (?:a function|a constructor|defined)|does not provide an export named/],
  ["missing_code", /AttributeError: (?:<?module|type object|'(?!NoneType)\w+' object) /],
  [
    "missing_code",
    /has no exported member|Cannot find name|does not exist on type|^Module .* has no attr/,
  ],
  [
    "missing_code",
    /^undefined: |undefined \(type |unknown field |is not in (?:std|GOROOT)|no non-test Go/,
  ],
  [
    "missing_code",
    /cannot find (?:symbol|function|value|type|struct|macro|trait)|unresolved import/,
  ],
  [
    "missing_code",
    /^no (?:method|function|variant|associated|field) |failed to resolve|not found for module/,
  ],
  [
    "syntax",
    /SyntaxError|IndentationError|[Ss]yntax error|Pars(?:e|ing) (?:error|failure)|Transform failed/,
  ],
  [
    "syntax",
    /^expected (?:one of|item|expression|identifier|')|unclosed delimiter|^\S+ expected$|illegal start/,
  ],
  ["type", /TypeError|mismatched types|incompatible types/],
];

const SCRIPT_MODULE =
  /(?:Cannot find (?:module|package)(?! or )|Failed to (?:resolve import|load url)|side-effect import of) ['"]?([^'"\s]+)/;
const PYTHON_MODULE = /(?:No module named|for module named) ['"]?([\w.]+)/;
const JAVA_PACKAGE = /^package ([\w.]+) does not exist/;

/** What sort of failure a message describes, when its words tell. `path` is where it arose. */
export function classify(message: string, path = ""): FailureKind | undefined {
  const kind = KINDS.find(([, pattern]) => pattern.test(message))?.[0];
  if (kind === "assertion") return kind;

  const own = isMissingModuleOwn(message, path);
  if (own === undefined) return kind;
  return own ? "missing_code" : "missing_dependency";
}

function isMissingModuleOwn(message: string, path: string): boolean | undefined {
  const script = SCRIPT_MODULE.exec(message)?.[1];
  if (script) return /^(?:[./#~]|@\/|src\/)/.test(script) && !mentionsLibrary(message);

  // Python names the first part that is missing, so a dotted name has a parent that exists.
  const python = PYTHON_MODULE.exec(message)?.[1];
  if (python) return python.includes(".") || path.endsWith(`test_${python}.py`);

  const java = JAVA_PACKAGE.exec(message)?.[1];
  if (java) return /^[A-Z]/.test(java) || path.includes(`/${java.split(".", 2).join("/")}/`);

  return message.includes("cannot import name") ? !mentionsLibrary(message) : undefined;
}

/** Whether a script that ended with this message never got as far as running. */
export function isLoadError(message: string): boolean {
  return SCRIPT_MODULE.test(message) || (/SyntaxError/.test(message) && !/JSON/.test(message));
}
