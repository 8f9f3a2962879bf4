import { requireAttachment } from "../../domain/recorder.js";
import type { RunContext } from "./session.js";

/** Gives a new workspace the git objects that the log holds. The start must be fetched first. */
export async function importSavedWork({
  recorder,
  workspace,
}: Pick<RunContext, "recorder" | "workspace">): Promise<void> {
  for (const name of recorder.state.packs) {
    const pack = await requireAttachment(recorder, name);

    await workspace.history.importPack(pack);
  }
}
