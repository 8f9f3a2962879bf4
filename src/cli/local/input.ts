import { localTask } from "../../app/intake/issue.js";
import { readTextFile } from "../../config/read-text.js";
import { CONFIG_PATHS, type RepositoryConfig } from "../../config/repository.js";
import { UserError } from "../../domain/errors.js";
import type { Task } from "../../domain/task.js";
import { parseRepositoryConfig } from "../../project/config.js";
import { decodeText } from "../../text/decode.js";
import type { History } from "../../workspace/workspace.js";

export function readTask(text: string | undefined, issueFile: string | undefined): Task {
  if (text !== undefined && issueFile !== undefined) {
    throw new UserError("Give either a task or --issue-file, not both.");
  }
  if (text !== undefined) return localTask(text);
  if (issueFile === undefined) {
    throw new UserError(
      'Say what to do, as in: forge run "Fix the date parser". Or use --issue-file.',
    );
  }

  return localTask(readTextFile(issueFile));
}

/** The settings as committed. Like the rest of the working tree, an uncommitted copy is not read. */
export async function configAt(history: History, commit: string): Promise<RepositoryConfig> {
  const files = await Promise.all(CONFIG_PATHS.map((path) => history.readFile(commit, path)));
  const index = files.findIndex(Boolean);
  const bytes = files[index];

  return configFrom(CONFIG_PATHS[index] ?? CONFIG_PATHS[0], bytes && decodeText(bytes));
}

export function configFrom(name: string, text: string | undefined): RepositoryConfig {
  const parsed = parseRepositoryConfig(text);
  if (parsed.ok) return parsed.config;

  const problems = parsed.problems.map(
    ({ key, line, message }) => `${name}, line ${line}: ${key && `${key}: `}${message}`,
  );
  throw new UserError(problems.join("\n"));
}
