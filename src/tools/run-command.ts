import { z } from "zod";
import { condenseTestOutput } from "../core/condense.js";
import { failure, success } from "../core/tool-result.js";
import { lines } from "../core/words.js";
import { defineTool, MINUTE, SECOND, type Tool } from "./runtime/tool.js";

const DEFAULT_SECONDS = 120;
const MOST_SECONDS = 900;

export const runCommand: Tool = defineTool({
  name: "run_command",
  description:
    "Run a bash line at the repository's root. There is no network and no input. Each call is a " +
    "new shell, and background processes end with it. " +
    `timeout_seconds: default ${DEFAULT_SECONDS}, at most ${MOST_SECONDS}.`,
  input: z.object({ command: z.string().min(1), timeout_seconds: z.number().min(0).optional() }),
  needs: ["shell"],
  effect: "execute",
  // The command's own limit, and time to record what it changed.
  timeoutMs: MOST_SECONDS * SECOND + 3 * MINUTE,
  condense: condenseTestOutput,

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
        lines(`The command timed out after ${seconds} s and was ended.`, rest),
      );
    }
    if (exitCode === null) return failure("interrupted", lines("The command was ended.", rest));

    // A failing command is an answer, and often the expected one, so the call itself succeeded.
    return success(lines(`Exit code ${exitCode}`, rest), { exitCode });
  },
});
