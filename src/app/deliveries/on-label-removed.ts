import type { Dispatch } from "../dispatch/context.js";
import { stopIfUnwanted } from "../dispatch/stop-run.js";
import { forgetLabel } from "../flows/ci/trigger.js";
import type { Trigger } from "../intake/trigger.js";

export async function onLabelRemoved(
  dispatch: Dispatch<Trigger & { type: "label_removed" }>,
): Promise<void> {
  await forgetLabel(dispatch);
  await stopIfUnwanted(dispatch);
}
