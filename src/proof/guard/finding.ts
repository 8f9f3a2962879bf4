import { clip } from "../../text/truncate.js";

export type WeakeningKind =
  | "deleted_test"
  | "skipped_test"
  | "focused_test"
  | "expected_failure"
  | "early_return"
  | "swallowed_assertion"
  | "removed_assertion"
  | "changed_assertion"
  | "rewritten_snapshot"
  | "rewritten_fixture"
  | "loosened_config"
  | "suppression"
  | "not_read"
  | "edited_test";

/** `before` is absent for a new file, and `after` for a deleted one. */
export interface ChangedFile {
  path: string;
  before?: string;
  after?: string;
}

export interface Sign {
  kind: WeakeningKind;
  path: string;
  /** In the new text, or in the old one for something that is gone. */
  line?: number;
  message: string;
  remark?: boolean;
  /** What the finding is about, where its kind, path and subject do not tell it from another. */
  about?: string;
  /** The name by which a task would ask for this change, if not by the file's. */
  subject?: string;
  /** The one value that changed in an assertion. */
  values?: { from: string; to: string };
}

export function quote(text: string): string {
  return `"${clip(text.slice(0, 1000).replace(/\s+/g, " ").trim(), 120)}"`;
}

/** The items that are left when each of `others` has cancelled one with the same key. */
export function without<T>(
  items: readonly T[],
  others: readonly T[],
  keyOf: (item: T) => string,
): T[] {
  const counts = new Map<string, number>();
  for (const key of others.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);

  return items.filter((item) => {
    const key = keyOf(item);
    const left = counts.get(key) ?? 0;
    counts.set(key, left - 1);
    return left <= 0;
  });
}
