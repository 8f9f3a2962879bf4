import type { Store } from "../../../store/open.js";
import type { Redactor } from "../../../text/redact.js";

/** What every view is read through. */
export interface Parts {
  store: Store;
  redactor: Redactor;
}

/** A copy with every string redacted. This comes before any cut or escape, which hide a secret. */
export function redacted<T>(redactor: Redactor, value: T): T {
  function copy(item: unknown): unknown {
    if (typeof item === "string") return redactor.redact(item);
    if (Array.isArray(item)) return item.map(copy);
    if (typeof item !== "object" || item === null || item instanceof Date) return item;

    return Object.fromEntries(Object.entries(item).map(([key, inner]) => [key, copy(inner)]));
  }

  return copy(value) as T;
}
