import { UserError } from "../../domain/errors.js";
import type { ContextBlock, Task } from "../../domain/task.js";
import { withoutInvisible } from "../../text/invisible.js";
import { distinctCriteria, parseCriteria, parseExpectation } from "./criteria.js";
import { discussionBlocks, excerpt, type IssueComment } from "./discussion.js";
import { readTaskFile } from "./task-file.js";
import { visibleText } from "./visible.js";

export interface IssueInput {
  kind: "issue" | "local";
  title: string;
  body: string | null;
  /** Oldest first. */
  comments: readonly IssueComment[];
  /** What a maintainer wrote after the command that started the run. */
  instruction?: { author: string; text: string };
}

const MAX_CONTEXT = 60_000;
const MAX_BODY = 40_000;
const MAX_INSTRUCTION = 10_000;

/** Only the body and maintainers' comments supply criteria. With none, what is expected, or the goal. */
export function issueTask({ kind, title, body, comments, instruction }: IssueInput): Task {
  // A title is not Markdown: the page shows an HTML comment in it as text.
  const goal = withoutInvisible(title.replace(/\s+/g, " ")).trim();

  const opening = block(
    kind === "issue" ? "Issue description" : "Task description",
    body ?? "",
    MAX_BODY,
  );
  const closing = instruction
    ? block(
        `Instruction from ${instruction.author} (maintainer)`,
        instruction.text,
        MAX_INSTRUCTION,
      )
    : [];
  const room = [...opening, ...closing].reduce((left, { text }) => left - text.length, MAX_CONTEXT);

  const trusted = comments.filter((comment) => comment.trusted).map((comment) => comment.body);
  const listed = distinctCriteria([body ?? "", ...trusted].flatMap(parseCriteria));
  const criteria = listed.length > 0 ? listed : parseExpectation(body ?? "");

  return {
    kind,
    goal,
    context: [...opening, ...discussionBlocks(comments, room), ...closing],
    criteria: (criteria.length > 0 ? criteria : [goal]).map((text, index) => ({
      id: `C${index + 1}`,
      text,
      origin: "person",
    })),
    feedback: [],
  };
}

/** The task of `forge run`, from its argument or an issue file. */
export function localTask(text: string): Task {
  const { title, body } = readTaskFile(text);
  if (!title)
    throw new UserError("The task is empty. Say what should change, in a sentence or more.");

  return issueTask({ kind: "local", title, body, comments: [] });
}

/** What the maintainer who started the run stands behind. */
function block(label: string, markdown: string, limit: number): ContextBlock[] {
  const text = excerpt(visibleText(markdown), limit);
  return text ? [{ label, text, authorised: true }] : [];
}
