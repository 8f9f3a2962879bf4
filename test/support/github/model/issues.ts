// What issues and pull requests have in common. An "item" is either.
import { nextId, timestamp } from "./hub.js";
import { checkBody, checkOneOf, checkText, checkTitle, found, invalid } from "./refusals.js";
import { commentShape, issueShape, labelShape, pullShape } from "./shapes.js";
import { emit } from "./webhooks.js";

const REACTIONS = ["+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes"];

function allItems(repo) {
  return [...repo.issues, ...repo.pulls];
}

export function findItem(repo, number) {
  return found(allItems(repo).find((item) => item.number === Number(number)));
}

export function findComment(repo, id) {
  const all = allItems(repo).flatMap((item) => item.comments.map((comment) => ({ item, comment })));
  return found(all.find(({ comment }) => comment.id === Number(id)));
}

/** Anything with an author and a body. `edits` holds its earlier bodies, oldest first. */
export function newWriting(repo, prefix, body, by) {
  const id = nextId(repo.hub);
  const now = timestamp();
  return {
    id,
    nodeId: `${prefix}_${id}`,
    author: by,
    body,
    edits: [],
    reactions: [],
    createdAt: now,
    updatedAt: now,
    editedAt: null,
    editor: null,
  };
}

function rewrite(writing, body, by) {
  const now = timestamp();
  writing.edits.push(writing.body);
  Object.assign(writing, { body, editor: by, editedAt: now, updatedAt: now });
}

export function newItem(repo, prefix, { title, body, by }) {
  checkTitle("Issue", title);
  checkBody("Issue", body);

  return {
    ...newWriting(repo, prefix, body || null, by),
    number: allItems(repo).length + 1,
    title,
    state: "open",
    closedAt: null,
    labels: [],
    comments: [],
    events: [],
  };
}

export function announce(repo, item, by, action, fields = {}) {
  if (item.isPull) {
    const pull_request = pullShape(repo, item);
    emit(repo, "pull_request", by, { action, number: item.number, pull_request, ...fields });
  } else {
    emit(repo, "issues", by, { action, issue: issueShape(repo, item), ...fields });
  }
}

function recordEvent(repo, item, by, event, fields = {}) {
  item.updatedAt = timestamp();
  item.events.push({ id: nextId(repo.hub), event, by, created_at: item.updatedAt, ...fields });
}

export function findLabel(repo, name) {
  return repo.labels.find((label) => label.name.toLowerCase() === name.toLowerCase());
}

export function createLabel(repo, { name, color = "ededed", description = null }) {
  checkText("Label", "name", name, { max: 50, required: true });
  checkText("Label", "description", description, { max: 100 });
  if (!/^[0-9a-f]{6}$/i.test(color)) throw invalid("Label", { field: "color", code: "invalid" });
  if (findLabel(repo, name)) throw invalid("Label", { field: "name", code: "already_exists" });

  const label = { id: nextId(repo.hub), name, color, description };
  repo.labels.push(label);
  return label;
}

function ensureLabel(repo, name) {
  return (findLabel(repo, name) ?? createLabel(repo, { name })).name;
}

function announceLabel(repo, item, by, action, name) {
  const label = labelShape(repo, name);
  recordEvent(repo, item, by, action, { label: { name, color: label.color } });
  announce(repo, item, by, action, { label });
}

export function addLabel(repo, item, wanted, by) {
  const name = ensureLabel(repo, wanted);
  if (item.labels.includes(name)) return item;

  item.labels.push(name);
  announceLabel(repo, item, by, "labeled", name);
  return item;
}

export function removeLabel(repo, item, name, by) {
  found(item.labels.includes(name));
  item.labels = item.labels.filter((other) => other !== name);
  announceLabel(repo, item, by, "unlabeled", name);
  return item;
}

export function announceOpened(repo, item, labels) {
  item.labels = labels.map((name) => ensureLabel(repo, name));
  announce(repo, item, item.author, "opened");
  for (const name of item.labels) announceLabel(repo, item, item.author, "labeled", name);
}

export function openIssue(repo, { labels = [], ...fields }) {
  const issue = newItem(repo, "I", fields);
  repo.issues.push(issue);
  announceOpened(repo, issue, labels);
  return issue;
}

export function editItem(repo, item, { title = item.title, body = item.body, base, by }) {
  checkTitle("Issue", title);
  checkBody("Issue", body);
  const changes = {};

  if (base && base !== item.base) {
    changes.base = { ref: { from: item.base }, sha: { from: repo.tips.get(item.base) } };
    item.base = base;
  }
  if (title !== item.title) {
    changes.title = { from: item.title };
    recordEvent(repo, item, by, "renamed", { rename: { from: item.title, to: title } });
    item.title = title;
  }
  if ((body || null) !== item.body) {
    changes.body = { from: item.body ?? "" };
    rewrite(item, body || null, by);
  }

  if (Object.keys(changes).length > 0) announce(repo, item, by, "edited", { changes });
  return item;
}

export function setState(repo, item, state, by) {
  checkOneOf("Issue", "state", state, item.merged ? ["closed"] : ["open", "closed"]);
  if (item.state === state) return item;

  const action = state === "closed" ? "closed" : "reopened";
  Object.assign(item, { state, closedAt: state === "closed" ? timestamp() : null });
  recordEvent(repo, item, by, action);
  announce(repo, item, by, action);
  return item;
}

function announceComment(repo, { item, comment }, by, fields) {
  emit(repo, "issue_comment", by, {
    ...fields,
    issue: issueShape(repo, item),
    comment: commentShape(repo, item, comment),
  });
}

export function addComment(repo, item, body, by) {
  checkBody("IssueComment", body, { required: true });

  const comment = newWriting(repo, "IC", body, by);
  item.comments.push(comment);
  item.updatedAt = comment.createdAt;
  announceComment(repo, { item, comment }, by, { action: "created" });
  return comment;
}

export function editComment(repo, { item, comment }, body, by) {
  checkBody("IssueComment", body, { required: true });
  if (body === comment.body) return comment;

  const changes = { body: { from: comment.body } };
  rewrite(comment, body, by);
  announceComment(repo, { item, comment }, by, { action: "edited", changes });
  return comment;
}

export function deleteComment(repo, { item, comment }, by) {
  item.comments.splice(item.comments.indexOf(comment), 1);
  announceComment(repo, { item, comment }, by, { action: "deleted" });
  return comment;
}

export function react(repo, writing, content, by) {
  checkOneOf("Reaction", "content", content, REACTIONS);
  const existing = writing.reactions.find((one) => one.content === content && one.by === by);
  if (existing) return { reaction: existing, isNew: false };

  const reaction = { id: nextId(repo.hub), content, by };
  writing.reactions.push(reaction);
  return { reaction, isNew: true };
}
