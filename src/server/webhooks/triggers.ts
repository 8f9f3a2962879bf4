import type { EmitterWebhookEvent } from "@octokit/webhooks";
import { readCommand } from "../../app/intake/command.js";
import type {
  CommandTrigger,
  FrozenIssue,
  RemarkTrigger,
  Trigger,
} from "../../app/intake/trigger.js";
import type { Repository } from "../../domain/repository.js";
import { isBotLogin } from "../../domain/review.js";

export const TRIGGER_EVENTS = [
  "issues.opened",
  "issues.labeled",
  "issues.unlabeled",
  "issues.closed",
  "issue_comment.created",
  "pull_request.opened",
  "pull_request.reopened",
  "pull_request.edited",
  "pull_request.labeled",
  "pull_request.unlabeled",
  "pull_request.closed",
  "pull_request.synchronize",
  "pull_request_review.submitted",
  "pull_request_review_comment.created",
] as const;

export type TriggerEvent = EmitterWebhookEvent<(typeof TRIGGER_EVENTS)[number]>;

const VERDICTS = ["approved", "changes_requested"] as const;

type Origin = Pick<CommandTrigger, "repository" | "sender">;

interface IssuePayload {
  title: string;
  body?: string | null;
  user?: { login: string } | null;
  state?: string;
  updated_at: string;
  labels?: ({ name: string } | null)[];
  comments?: number;
}

interface CommentPayload {
  id: number | bigint;
  node_id: string;
  html_url: string;
  body: string | null;
  created_at?: string;
  submitted_at?: string | null;
  /** Of a review. */
  state?: string;
}

/** What a delivery may ask of Forge. Whether its sender may ask is for dispatch to find out. */
export function triggerOf(event: TriggerEvent): Trigger | undefined {
  const repository = repositoryOf(event);
  const { sender } = event.payload;
  if (!repository || !sender) return undefined;

  const trigger = recognise(event, { repository, sender: sender.login });

  if (sender.type !== "Bot") return trigger;

  // A bot's plain words ask for nothing. Dispatch judges its orders, and knows it by its name.
  const isOrder = ["command", "issue_labelled", "pull_labelled"].includes(trigger?.type ?? "");
  return trigger?.type === "remark" || (isOrder && !isBotLogin(sender.login)) ? undefined : trigger;
}

function recognise({ name, payload }: TriggerEvent, origin: Origin): Trigger | undefined {
  switch (name) {
    case "issues":
      return issueTrigger(payload, origin);

    case "pull_request": {
      const at = { ...origin, number: payload.pull_request.number };
      if (payload.action === "opened" || payload.action === "reopened") {
        return { type: "pull_opened", ...at };
      }
      // Against another base, the same head is another change.
      if (payload.action === "edited")
        return payload.changes?.base && { type: "pull_opened", ...at };
      if (payload.action === "synchronize") {
        const personsHead =
          payload.sender.type === "Bot" ? undefined : payload.pull_request.head.sha;
        return { type: "pull_pushed", ...at, personsHead };
      }
      if (payload.action === "labeled") {
        return payload.label && { type: "pull_labelled", ...at, label: payload.label.name };
      }
      return payload.action === "closed"
        ? { type: "closed", ...at, pull: true, merged: payload.pull_request.merged === true }
        : payload.label && { type: "label_removed", ...at, label: payload.label.name };
    }

    case "issue_comment": {
      const { issue, comment } = payload;
      const trigger = commentTrigger(origin, issue.number, "issue_comment", comment);
      return trigger && !issue.pull_request ? { ...trigger, issue: freeze(issue) } : trigger;
    }

    case "pull_request_review":
      return commentTrigger(origin, payload.pull_request.number, "review", payload.review);

    case "pull_request_review_comment":
      return commentTrigger(origin, payload.pull_request.number, "review_comment", payload.comment);
  }
}

function issueTrigger(
  payload: (TriggerEvent & { name: "issues" })["payload"],
  origin: Origin,
): Trigger | undefined {
  const at = { ...origin, number: payload.issue.number };

  if (payload.action === "closed") return { type: "closed", ...at, pull: false, merged: false };
  if (payload.action === "unlabeled") {
    return payload.label && { type: "label_removed", ...at, label: payload.label.name };
  }

  const applied = payload.action === "labeled" ? [payload.label] : (payload.issue.labels ?? []);
  const labels = applied.flatMap((label) => label?.name ?? []);
  if (labels.length === 0) return undefined;

  return {
    type: "issue_labelled",
    ...at,
    via: payload.action,
    labels,
    issue: freeze(payload.issue),
  };
}

function commentTrigger(
  origin: Origin,
  number: number,
  kind: CommandTrigger["comment"]["kind"],
  { id, node_id, html_url, body, created_at, submitted_at, state }: CommentPayload,
): CommandTrigger | RemarkTrigger | undefined {
  const command = readCommand(body);
  const createdAt = created_at ?? submitted_at ?? undefined;
  const comment = {
    kind,
    id: String(id),
    nodeId: node_id,
    url: html_url,
    body: body ?? "",
    createdAt,
  };

  const verdict = VERDICTS.find((it) => it === state?.toLowerCase());

  if (command) return { type: "command", ...origin, number, command, comment, verdict };
  return body || verdict ? { type: "remark", ...origin, number, comment, verdict } : undefined;
}

function freeze(issue: IssuePayload): FrozenIssue {
  return {
    title: issue.title,
    body: issue.body ?? null,
    author: issue.user?.login ?? null,
    open: issue.state !== "closed",
    updatedAt: issue.updated_at,
    labels: issue.labels?.flatMap((label) => label?.name ?? []),
    comments: issue.comments,
  };
}

export function repositoryOf({
  payload,
}: {
  payload: {
    repository?: Pick<
      TriggerEvent["payload"]["repository"],
      "id" | "full_name" | "clone_url" | "html_url" | "default_branch"
    >;
    installation?: { id: number | bigint };
  };
}): Repository | undefined {
  const { repository, installation } = payload;
  if (!repository || !installation) return undefined;

  return {
    id: String(repository.id),
    name: repository.full_name,
    installationId: String(installation.id),
    cloneUrl: repository.clone_url,
    webUrl: repository.html_url,
    defaultBranch: repository.default_branch,
  };
}
