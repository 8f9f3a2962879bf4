export const CONVENTIONAL_TYPES: readonly string[] = [
  "feat",
  "fix",
  "docs",
  "style",
  "refactor",
  "perf",
  "test",
  "build",
  "ci",
  "chore",
  "revert",
];

/** The `type` of a subject shaped `type(scope)!: description`, whether or not it is a usual one. */
export function typeOf(subject: string): string | undefined {
  return /^([a-z]+)(?:\([^()]+\))?!?: \S/.exec(subject)?.[1];
}

/** Needs a usual type, since `parser: handle tabs` has the shape but is another convention. */
export function isConventional(subject: string): boolean {
  return CONVENTIONAL_TYPES.includes(typeOf(subject) ?? "");
}
