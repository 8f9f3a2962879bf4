import { getPull } from "../../../github/pulls.js";
import { clip } from "../../../text/truncate.js";
import { type Dispatch, loadConfig, reply } from "../../dispatch/context.js";
import { queueRun } from "../../dispatch/queue-run.js";
import { issueTask } from "../../intake/issue.js";
import type { CommandTrigger } from "../../intake/trigger.js";
import { discussion } from "../issue/trigger.js";

const MAX_GOAL = 500;

/** A question has a run of its own, which waits for no other and holds none up. */
export async function askQuestion(dispatch: Dispatch<CommandTrigger>, text: string): Promise<void> {
  const { client, trigger, receivedAt } = dispatch;
  const { repository, number, sender, comment, issue } = trigger;

  const loaded = await loadConfig(client);
  if (!loaded.ok) return reply(dispatch, loaded.why);

  const { config } = loaded;
  const subject = issue ?? (await getPull(client, number));
  const { goal: title, context } = issueTask({
    kind: "issue",
    title: subject.title,
    body: subject.body,
    comments: await discussion(dispatch, {
      updatedAt: comment.createdAt ?? receivedAt.toISOString(),
    }),
    instruction: { author: sender, text },
  });
  const label = `Title of the ${issue ? "issue" : "pull request"} on which this is asked`;

  await queueRun(dispatch, {
    kind: "ask",
    // No branch can have a colon in its name.
    branch: `question:${comment.id}`,
    subject: number,
    base: "base" in subject ? subject.base : (config.base ?? repository.defaultBranch),
    config,
    covered: [],
    task: {
      kind: "question",
      goal: clip(text.replace(/\s+/g, " "), MAX_GOAL),
      context: [{ label, text: title }, ...context],
      criteria: [],
      feedback: [],
    },
  });
}
