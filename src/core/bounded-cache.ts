/** Drops what was used longest ago, once the sizes add up to more than `limit`. */
export class BoundedCache<Value> {
  readonly #entries = new Map<string, { value: Value; size: number }>();
  readonly #limit: number;
  #size = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  get(key: string): { value: Value } | undefined {
    const entry = this.#entries.get(key);
    if (!entry) return undefined;

    this.#entries.delete(key);
    this.#entries.set(key, entry);
    return entry;
  }

  set(key: string, value: Value, size: number): void {
    this.#size += size - (this.#entries.get(key)?.size ?? 0);
    this.#entries.set(key, { value, size });
    if (this.#size <= this.#limit) return;

    // Finding a Map's first entry gets slower with each deletion, so room is made for many at once.
    for (const [oldest, entry] of this.#entries) {
      if (this.#size <= this.#limit * 0.95) break;
      this.#entries.delete(oldest);
      this.#size -= entry.size;
    }
  }
}
