// Finds the message, the place and the kind in the lines that a tool prints under a failure.
import type { FailureKind } from "../../../domain/test-output.js";

export interface Place {
  path?: string;
  line?: number;
}

/** The first that fits decides. An assertion comes first, since it may quote any other message. */
const KINDS = [
  "assertion",
  "missing_command",
  "timeout",
  "missing_code",
  "syntax",
  "type",
] as const satisfies FailureKind[];

type Kinds = Partial<Record<(typeof KINDS)[number], RegExp[]>>;

/** How one language words its failures. */
export interface Dialect {
  /** Messages that tell their kind. */
  kinds: Kinds;
  /** Whether the missing module is the project's. Undefined if the message is about no such thing. */
  isMissingModuleOwn(failure: {
    message: string;
    path: string;
    inLibrary: boolean;
  }): boolean | undefined;

  /** Places in a trace. Each captures the path and then the line. */
  places: RegExp[];
  /** Set if a trace ends with its innermost frame and the exception that counts: how it starts. */
  reversedTrace: RegExp | undefined;
  /** Paths into a dependency or the language's own library. */
  libraries: RegExp[];
  /** Lines of a trace, which explain nothing if they point into a library. */
  frames: RegExp[];
  /** Lines of a trace that never explain anything. */
  libraryFrames: RegExp[];
}

/** All dialects as one. */
export interface Wording {
  /** Blank lines and stack frames of libraries explain nothing. */
  isNoise(line: string): boolean;
  messageIn(lines: readonly string[]): string;
  /** The innermost frame in the project's own code, or in `file` when the trace passes through it. */
  placeIn(lines: readonly string[], file?: string): Place;
  /** What sort of failure a message describes, when its words tell. `path` is where it arose. */
  classify(message: string, path?: string): FailureKind | undefined;
}

const THROWN = /^(?:Uncaught )?[\w.$]*(?:Error|Exception|Failure)(?: \[\w+\])?(?::|$)/;

const COMMON_KINDS: Kinds = {
  assertion: [/^[\w.]*Assertion|^(?:Error: )?assert/],
  missing_command: [/command not found|^\S*sh: .*: not found$/],
  timeout: [/timed out|Timeout(?:Error|Exception)/],
  missing_code: [/is not defined/],
  syntax: [/SyntaxError|[Ss]yntax error|Pars(?:e|ing) (?:error|failure)/],
  type: [/TypeError/],
};

/** `path:line`, for files with these extensions. */
export function placeWithColon(extensions: RegExp): RegExp {
  return new RegExp(
    String.raw`(?:^|[\s('])((?:file://)?[^\s():']+\.(?:${extensions.source})):(\d+)`,
  );
}

export function createWording(dialects: readonly Dialect[]): Wording {
  const reversed = dialects.filter((it) => it.reversedTrace).flatMap(({ places }) => places);
  const forward = dialects.filter((it) => !it.reversedTrace).flatMap(({ places }) => places);
  const kinds = [COMMON_KINDS, ...dialects.map((it) => it.kinds)];

  function has(part: "libraries" | "frames" | "libraryFrames", text: string): boolean {
    return dialects.some((it) => it[part].some((pattern) => pattern.test(text)));
  }

  return {
    isNoise(line) {
      if (line.trim() === "" || has("libraryFrames", line)) return true;
      return has("frames", line) && has("libraries", line);
    },

    messageIn(lines) {
      const trimmed = lines.map((line) => line.trim());
      const thrown = trimmed.filter((line) => THROWN.test(line));
      const isReversed = trimmed.some((line) =>
        dialects.some((it) => it.reversedTrace?.test(line)),
      );

      return thrown.at(isReversed ? -1 : 0) ?? trimmed[0] ?? "";
    },

    placeIn(lines, file) {
      const own = lines.filter((line) => !has("libraries", line));
      const places = [
        ...own.flatMap((line) => firstPlace(reversed, line)).reverse(),
        ...own.flatMap((line) => firstPlace(forward, line)),
      ];

      if (!file) return places[0] ?? {};
      return { path: file, line: places.find(({ path }) => path?.endsWith(file))?.line };
    },

    classify(message, path = "") {
      const kind = KINDS.find((name) =>
        kinds.some((it) => it[name]?.some((pattern) => pattern.test(message))),
      );
      if (kind === "assertion") return kind;

      const failure = { message, path, inLibrary: has("libraries", message) };
      const [own] = dialects.flatMap((it) => it.isMissingModuleOwn(failure) ?? []);
      if (own === undefined) return kind;
      return own ? "missing_code" : "missing_dependency";
    },
  };
}

function firstPlace(patterns: readonly RegExp[], line: string): Place[] {
  const matches = patterns.map((pattern) => pattern.exec(line)).filter((match) => match !== null);
  const [first] = matches.sort((a, b) => a.index - b.index);
  return first ? [{ path: first[1], line: Number(first[2]) }] : [];
}
