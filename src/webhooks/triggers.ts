import type { EmitterWebhookEvent } from "@octokit/webhooks";
import type { Repository } from "../core/repository.js";
import { parseCommand } from "../intake/command.js";
import type { CommandTrigger, FrozenIssue, Trigger } from "../intake/trigger.js";

export const TRIGGER_EVENTS = [
  "issues.opened",
  "issues.labeled",
  "issues.unlabeled",
  "issues.closed",
  "issue_comment.created",
  "pull_request.labeled",
  "pull_request.unlabeled",
  "pull_request.closed",
  "pull_request.synchronize",
  "pull_request_review.submitted",
  "pull_request_review_comment.created",
] as const;

export type TriggerEvent = EmitterWebhookEvent<(typeof TRIGGER_EVENTS)[number]>;

type Origin = Pick<CommandTrigger, "repository" | "sender">;

interface IssuePayload {
  title: string;
  body?: string | null;
  user?: { login: string } | null;
  state?: string;
  updated_at: string;
}

interface CommentPayload {
  id: number | bigint;
  node_id: string;
  html_url: string;
  body: string | null;
}

/** What a delivery may ask of Forge. Whether its sender may ask is for dispatch to find out. */
export function triggerOf(event: TriggerEvent): Trigger | undefined {
  const repository = repositoryOf(event);
  const { sender } = event.payload;
  if (!repository || !sender) return undefined;

  const trigger = recognise(event, { repository, sender: sender.login });

  // A bot can close or unlabel, which only ever stops work. It cannot start any.
  const starts = ["command", "issue_labelled", "pull_labelled"].includes(trigger?.type ?? "");
  return starts && sender.type === "Bot" ? undefined : trigger;
}

function recognise({ name, payload }: TriggerEvent, origin: Origin): Trigger | undefined {
  switch (name) {
    case "issues":
      return issueTrigger(payload, origin);

    case "pull_request": {
      const at = { ...origin, number: payload.pull_request.number };
      if (payload.action === "synchronize") return { type: "pull_pushed", ...at };
      if (payload.action === "labeled") {
        return payload.label && { type: "pull_labelled", ...at, label: payload.label.name };
      }
      return payload.action === "closed"
        ? { type: "closed", ...at, pull: true, merged: payload.pull_request.merged === true }
        : payload.label && { type: "label_removed", ...at, label: payload.label.name };
    }

    case "issue_comment": {
      const { issue, comment } = payload;
      const trigger = commandTrigger(origin, issue.number, "issue_comment", comment);
      return trigger && !issue.pull_request ? { ...trigger, issue: freeze(issue) } : trigger;
    }

    case "pull_request_review":
      return commandTrigger(origin, payload.pull_request.number, "review", payload.review);

    case "pull_request_review_comment":
      return commandTrigger(origin, payload.pull_request.number, "review_comment", payload.comment);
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

function commandTrigger(
  origin: Origin,
  number: number,
  kind: CommandTrigger["comment"]["kind"],
  { id, node_id, html_url, body }: CommentPayload,
): CommandTrigger | undefined {
  const command = parseCommand(body);
  const comment = { kind, id: String(id), nodeId: node_id, url: html_url, body: body ?? "" };

  return command && { type: "command", ...origin, number, command, comment };
}

function freeze({ title, body, user, state, updated_at }: IssuePayload): FrozenIssue {
  const author = user?.login ?? null;
  return { title, body: body ?? null, author, open: state !== "closed", updatedAt: updated_at };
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
