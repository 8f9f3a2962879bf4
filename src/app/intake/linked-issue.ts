import type { Repository } from "../../domain/repository.js";
import type { ContextBlock, Criterion } from "../../domain/task.js";
import { withoutInvisible } from "../../text/invisible.js";
import { parseBriefly } from "./brief-parse.js";
import { parseCriteria } from "./criteria.js";
import { excerpt } from "./discussion.js";
import { nodesIn, spanOf } from "./markdown.js";
import { visibleText } from "./visible.js";

const MAX_BODY = 10_000;

/** The issue in this repository that a pull request's text says it closes. */
export function linkedIssue(body: string): number | undefined {
  const found = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +#(\d{1,9})\b/i.exec(
    visibleText(body),
  );
  return found ? Number(found[1]) : undefined;
}

const CLOSES =
  /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +(\S{0,200}?)(?:#|\/issues\/)(\d{1,9})\b/gi;

/** Whether anyone's pull request says that it closes this issue, outside code and hidden text. */
export function closesIssue(
  body: string,
  { name, webUrl }: Pick<Repository, "name" | "webUrl">,
  number: number,
): boolean {
  if (!body.includes(`#${number}`) && !body.includes(`/issues/${number}`)) return false;

  const { source, tree } = parseBriefly(body);
  const prose = nodesIn(tree).flatMap((node) => (node.type === "text" ? spanOf(node) : []));
  const here = ["", name, webUrl].map((it) => it.toLowerCase());

  return [...source.matchAll(CLOSES)].some(
    ({ 1: place = "", 2: issue, index }) =>
      Number(issue) === number &&
      here.includes(place.toLowerCase()) &&
      prose.some(({ start, end }) => start <= index && index < end),
  );
}

/** An issue as background to a pull request. Only a writer's issue supplies criteria. */
export function issueBackground(
  number: number,
  issue: { title: string; body: string | null; trusted: boolean },
): { inherited: Criterion[]; background: ContextBlock[] } {
  const body = issue.body ?? "";
  const text = `${withoutInvisible(issue.title)}\n\n${excerpt(visibleText(body), MAX_BODY)}`;

  return {
    inherited: (issue.trusted ? parseCriteria(body) : []).map((criterion, index) => ({
      id: `C${index + 1}`,
      text: criterion,
      origin: "person",
    })),
    background: [{ label: `Issue ${number}, which the pull request closes`, text }],
  };
}
