import { and, eq, type SQL, sql } from "drizzle-orm";
import type { Attachment } from "../../domain/ports.js";
import type { Db } from "../database/db.js";
import { attachmentParts } from "../schema/tables.js";

/** Bytes travel as hex and are copied several times, so a large value goes in parts. */
const PART_BYTES = 2 ** 20;

function partsOf(runId: string, name: string): SQL | undefined {
  return and(eq(attachmentParts.runId, runId), eq(attachmentParts.name, name));
}

export async function writeAttachment(
  tx: Db,
  runId: string,
  attachment: Attachment,
): Promise<void> {
  const { name, bytes } = attachment;
  await tx.delete(attachmentParts).where(partsOf(runId, name));

  // An empty attachment has one part too, which tells it from a missing one.
  const count = Math.max(1, Math.ceil(bytes.length / PART_BYTES));

  for (let part = 0; part < count; part++) {
    const slice = bytes.subarray(part * PART_BYTES, (part + 1) * PART_BYTES);
    await tx.insert(attachmentParts).values({ runId, name, part, bytes: slice });
  }
}

/** Needs a transaction of its own, so that all parts come from one version of the attachment. */
export async function readAttachment(
  tx: Db,
  runId: string,
  name: string,
): Promise<Buffer | undefined> {
  await tx.execute(sql`set transaction isolation level repeatable read`);
  const parts: Buffer[] = [];

  while (true) {
    const [next] = await tx
      .select({ bytes: attachmentParts.bytes })
      .from(attachmentParts)
      .where(and(partsOf(runId, name), eq(attachmentParts.part, parts.length)));

    if (!next) return parts.length > 0 ? Buffer.concat(parts) : undefined;
    parts.push(next.bytes);
  }
}
