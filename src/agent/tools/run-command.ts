import { z } from "zod";
import { failure, success } from "../../domain/tool-result.js";
import { condenseTestOutput, keepFailures } from "../../project/condense.js";
import { lines } from "../../text/words.js";
import { defineTool, MINUTE, SECOND, SHORTENED_LIMIT, type Tool } from "./runtime/tool.js";

const DEFAULT_SECONDS = 120;
const MOST_SECONDS = 900;

export const runCommand: Tool = defineTool({
  name: "run_command",
  description: "Run bash: offline, new shell, 120 s.",
  input: z.object({ command: z.string().min(1), timeout_seconds: z.number().min(0).optional() }),
  needs: ["shell"],
  effect: "execute",
  // The command's own limit, and time to record what it changed.
  timeoutMs: MOST_SECONDS * SECOND + 3 * MINUTE,
  condense: (text) => keepFailures(condenseTestOutput(text), SHORTENED_LIMIT),

  async run({ command, timeout_seconds }, { shell }, signal) {
    const seconds = Math.min(timeout_seconds || DEFAULT_SECONDS, MOST_SECONDS);
    const { ending, exitCode, output, warning } = await shell.run(
      command,
      seconds * SECOND,
      signal,
    );
    const rest = lines(output.trimEnd(), warning);

    if (ending === "timed_out") {
      return failure(
        "timeout",
        lines(
          `The command timed out after ${seconds} s and was ended. timeout_seconds can be up to ${MOST_SECONDS}.`,
          rest,
        ),
      );
    }
    if (exitCode === null) return failure("interrupted", lines("The command was ended.", rest));

    // A failing command is an answer, and often the expected one, so the call itself succeeded.
    return success(lines(`Exit code ${exitCode}`, rest), { exitCode });
  },
});
