// What the test guard is told of a language, its test libraries and its tools.

export type MarkKind =
  "focused_test" | "expected_failure" | "skipped_test" | "early_return" | "swallowed_assertion";

/** How a language writes its tests. It is asked only about the files of the ecosystem's grammars. */
export interface TestCode {
  /**
   * A tree-sitter query. Each capture is optional, and one that a pattern uses twice reaches from
   * its first node to its last.
   *
   * - `@test` or `@group`, with its `@name` and any `@modifier`, such as `it.skip`. One that is a
   *   call may have `@arguments` instead of a name: its title, any options, and its body.
   * - `@annotation`: a modifier of the declaration that it leads up to.
   * - `@call`, with the last `@name` of what is called and its `@arguments`.
   * - `@assertion`: one that is no call. It ends before its `@message`.
   * - `@variable`: one name or several that are defined or assigned, with any `@value`.
   * - `@label`: the name of a `@value` that is no variable, such as a keyword argument.
   * - `@case`: a row of a table. `@cases`: a list of them or its name, with the `@loop` over it, if any.
   * - `@function`; `@set_up`, which runs for all tests around it; `@exit`, such as `return`.
   * - `@conditional`: a block that may not run. `@guarded`: one whose failure goes to a `@handler`.
   * - `@skipped_test`, `@expected_failure`, `@early_return`, `@swallowed_assertion`: statements.
   *   One that is also a `@marker` does nothing until it is put on a test.
   * - `@suppression`, with the `@name` of its kind.
   */
  query: string;
  /** Matched against a modifier's text, without its spaces or the contents of its strings. */
  modifiers: Partial<Record<MarkKind, RegExp>>;
  /** Calls that assert, as `owner.name`, beyond the `assert…` and `expect…` of every language. */
  assertionCalls?: RegExp;
  /** Whether tests, or what they share, can stand in a file. By default, in one on a test's path. */
  mayHoldTests?(path: string): boolean;
  /** Whether the runner would collect a `@test`. By default it would. */
  isTest?(test: { path: string; name: string; modifiers: string[]; text: string }): boolean;
  /** Whether a test replaces an earlier one of its group with the same name. */
  hasOneTestPerName?: boolean;
  /** The files in which a skip applies to other files' tests. */
  sharedSetUp?: RegExp;
  /** Of an assertion's arguments, those that are no failure message. By default, the first ones. */
  withoutMessage?<Value extends { isText: boolean }>(
    values: Value[],
    needed: number,
    text: string,
  ): Value[];
  /** The words of assertions that mean another in this file, because of what it imports. */
  spellingsIn?(text: string): ReadonlyMap<string, string> | undefined;
  /** Comments that take a whole file out of the run. */
  buildConstraint?: RegExp;
}

/** `identical` is a stricter `equal`, and `exact` is stricter still. */
export type Meaning = "not" | "null" | "equal" | "identical" | "exact";

/** The words of test libraries and linters. Every ecosystem's are looked for in every file. */
export interface Vocabulary {
  /** Names that mean the same as another. */
  spellings: Readonly<Record<string, string>>;
  /** Words of assertions, between spaces, with what each says. Some say nothing of their own. */
  meanings: readonly (readonly [words: string, ...Meaning[]])[];
  /** How a comment that silences a tool begins, in any case. */
  directives: readonly RegExp[];
  /** Directives that, in a test, are assertions. */
  assertingDirectives: readonly string[];
  /** The paths of snapshots and fixtures. */
  snapshots: readonly RegExp[];
  fixtures: readonly RegExp[];
  /** Lines of a snapshot that say nothing of what is expected. */
  snapshotHeaders: readonly RegExp[];
}

/** How tools are set up and run. Every ecosystem's patterns are tried on every file of settings. */
export interface ToolSettings {
  /** The names of files that hold only a checking tool's settings. */
  toolFiles: readonly RegExp[];
  /** The names of files that also hold settings which have nothing to do with checks. */
  sharedFiles: readonly RegExp[];
  /** The paths of files that hold commands or their arguments. */
  commandFiles: readonly RegExp[];
  /** The keys in a shared file that belong to a checking tool. */
  toolKeys: readonly RegExp[];
  /** In a path or a key: a tool that checks everything even before it has settings. */
  testTools: readonly RegExp[];
  /** XML elements that are known by the text of a child, with that child's name. */
  namedElements: Readonly<Record<string, string>>;
  /** Dotted keys that leave things out, that list what is checked, and that narrow it once set. */
  excludes: readonly RegExp[];
  includes: readonly RegExp[];
  narrows: readonly RegExp[];
  /** Settings, as `key=value`, that their tool no longer has. */
  retired?: readonly RegExp[];
  /** The last parts of keys that demand more when true, and that demand less. */
  strict: readonly RegExp[];
  lax: readonly RegExp[];
  /** Keys whose values are commands. */
  commandKeys: readonly RegExp[];
  /** Keys whose values are arguments for a check, and values that are such under any key. */
  argumentKeys: readonly RegExp[];
  argumentValues: readonly RegExp[];
  /** In a command: what runs each kind of check, and what lets one off. */
  runsTests: readonly RegExp[];
  runsLinter: readonly RegExp[];
  runsTypeCheck: readonly RegExp[];
  escapes: readonly RegExp[];
}

export interface Guard {
  code: TestCode;
  vocabulary: Vocabulary;
  settings: ToolSettings;
}
