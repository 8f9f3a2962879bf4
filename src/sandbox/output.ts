const KEPT_BYTES = 1024 * 1024;

export interface BoundedOutput {
  add(chunk: Buffer): void;
  text(): string;
}

/** Keeps the first and the last megabyte of a stream, in memory that does not grow beyond them. */
export function boundedOutput(): BoundedOutput {
  // Most commands say little, and each megabyte brings a full garbage collection nearer.
  let head = Buffer.alloc(0);
  let ring = Buffer.alloc(0);
  let headLength = 0;
  let afterHead = 0;

  function add(chunk: Buffer): void {
    const needed = Math.min(headLength + chunk.length, KEPT_BYTES);
    if (needed > head.length) head = Buffer.concat([head], Math.min(2 * needed, KEPT_BYTES));

    let offset = chunk.copy(head, headLength);
    headLength += offset;
    if (offset < chunk.length && ring.length === 0) ring = Buffer.allocUnsafe(KEPT_BYTES);

    while (offset < chunk.length) {
      const copied = chunk.copy(ring, afterHead % KEPT_BYTES, offset);
      offset += copied;
      afterHead += copied;
    }
  }

  function text(): string {
    if (afterHead <= KEPT_BYTES) {
      return Buffer.concat([head.subarray(0, headLength), ring.subarray(0, afterHead)]).toString();
    }

    const oldest = afterHead % KEPT_BYTES;
    const tail = Buffer.concat([ring.subarray(oldest), ring.subarray(0, oldest)]);
    return `${head}\n[${afterHead - KEPT_BYTES} bytes of output are missing here]\n${tail}`;
  }

  return { add, text };
}
