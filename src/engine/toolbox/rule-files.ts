import { decodeText } from "../../text/decode.js";
import { normaliseText } from "../../text/text-file.js";
import type { History } from "../../workspace/workspace.js";

/** The files that may instruct the agent. Neither a pull request nor the agent can change them. */
export interface RuleFiles {
  paths: readonly string[];
  /** Undefined for anything but a text file. */
  read(path: string): Promise<string | undefined>;
}

export async function ruleFilesAt(history: History, commit: string): Promise<RuleFiles> {
  return {
    paths: (await history.listFiles(commit)).map(({ path }) => path),

    async read(path) {
      const bytes = await history.readFile(commit, path);
      const text = bytes && decodeText(bytes);
      return text && normaliseText(text).trim();
    },
  };
}
