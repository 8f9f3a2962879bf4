import { nextId, timestamp } from "../model/hub.js";
import { checkOneOf, checkText, invalid } from "../model/refusals.js";
import { emit } from "../model/webhooks.js";
import { checkShape, progressOf, statusShape, suiteShape } from "./shapes.js";

const ACTIONS_APP_ID = 15368;

export function appNamed(hub, slug) {
  if (slug === hub.app.slug) return hub.app;

  if (!hub.otherApps.has(slug)) {
    const id = slug === "github-actions" ? ACTIONS_APP_ID : 20_000 + hub.otherApps.size;
    hub.otherApps.set(slug, { id, slug, name: slug, owner: slug });
  }
  return hub.otherApps.get(slug);
}

function branchesAt(repo, sha) {
  return [...repo.tips].filter(([, tip]) => tip === sha).map(([branch]) => branch);
}

export function newSuite(repo, sha, app) {
  const now = timestamp();
  const pushed = repo.pushes.findLast(({ after }) => after === sha);
  const branch = branchesAt(repo, sha)[0] ?? pushed?.branch ?? null;

  const suite = { id: nextId(repo.hub), sha, branch, app, createdAt: now, updatedAt: now };
  repo.checkSuites.push(suite);
  return suite;
}

/** An App has one suite per commit. Only Actions has more: one for each workflow run. */
export function suiteFor(repo, sha, app) {
  const existing = repo.checkSuites.find((suite) => suite.sha === sha && suite.app === app);
  return existing ?? newSuite(repo, sha, app);
}

export function newCheck(repo, suite, name) {
  const id = nextId(repo.hub);
  const check = {
    id,
    suite,
    name,
    status: "queued",
    conclusion: null,
    output: { title: null, summary: null, text: null },
    annotations: [],
    actions: [],
    externalId: "",
    detailsUrl: null,
    page: `/runs/${id}`,
    startedAt: timestamp(),
    completedAt: null,
  };
  repo.checkRuns.push(check);
  return check;
}

export function announceCheck(repo, check, action, by = `${check.suite.app.slug}[bot]`) {
  const check_suite = suiteShape(repo, check.suite);
  emit(repo, "check_run", by, { action, check_run: { ...checkShape(repo, check), check_suite } });

  if (action === "completed" && progressOf(repo, check.suite).status === "completed") {
    emit(repo, "check_suite", by, { action, check_suite });
  }
}

/** Takes the fields of the REST API. A conclusion completes the check; annotations add up. */
export function applyToCheck(check, { status, conclusion, output = {}, ...fields }) {
  const { annotations = [], ...texts } = output;
  const defaults = { annotation_level: "failure", title: null, raw_details: null };

  check.name = fields.name ?? check.name;
  check.actions = fields.actions ?? check.actions;
  check.externalId = fields.external_id ?? check.externalId;
  check.detailsUrl = fields.details_url ?? check.detailsUrl;
  check.status = conclusion ? "completed" : (status ?? check.status);
  check.conclusion = check.status === "completed" ? (conclusion ?? check.conclusion) : null;
  check.completedAt = check.status === "completed" ? timestamp() : null;
  check.suite.updatedAt = timestamp();
  check.suite.rerequested = false;
  Object.assign(check.output, texts);
  check.annotations.push(...annotations.map((annotation) => ({ ...defaults, ...annotation })));
}

export function updateCheck(repo, check, fields) {
  const wasCompleted = check.status === "completed";
  applyToCheck(check, fields);
  if (!wasCompleted && check.status === "completed") announceCheck(repo, check, "completed");
  return check;
}

export function createCheck(repo, suite, fields) {
  const check = newCheck(repo, suite, fields.name);
  applyToCheck(check, fields);

  announceCheck(repo, check, "created");
  if (check.status === "completed") announceCheck(repo, check, "completed");
  return check;
}

/** What GitHub demands of the App's own checks. Scripted ones may hold anything. */
export function checkRequest({ status = "queued", conclusion, output, actions = [] }) {
  const conclusions = "success failure neutral cancelled skipped timed_out action_required";
  checkOneOf("CheckRun", "status", status, ["queued", "in_progress", "completed"]);
  if (conclusion || status === "completed") {
    checkOneOf("CheckRun", "conclusion", conclusion, conclusions.split(" "));
  }

  if (actions.length > 3) throw invalid("CheckRun", { message: "No more than 3 actions" });
  for (const action of actions) {
    for (const [field, max] of Object.entries({ label: 20, description: 40, identifier: 20 })) {
      checkText("CheckRun", field, action[field], { max, required: true });
    }
  }

  if (!output) return;
  checkText("CheckRun", "title", output.title, { max: 65_535, required: true });
  checkText("CheckRun", "summary", output.summary, { max: 65_535, required: true });
  checkText("CheckRun", "text", output.text, { max: 65_535 });
  if (output.annotations?.length > 50) {
    throw invalid("CheckRun", { message: "No more than 50 annotations" });
  }
  for (const annotation of output.annotations ?? []) checkAnnotation(annotation);
}

function checkAnnotation({ path, start_line, end_line, annotation_level, title, message }) {
  checkText("CheckRun", "path", path, { max: 4096, required: true });
  checkText("CheckRun", "message", message, { max: 65_535, required: true });
  checkText("CheckRun", "title", title, { max: 255 });
  checkOneOf("CheckRun", "annotation_level", annotation_level, ["notice", "warning", "failure"]);

  if (!(start_line >= 1 && end_line >= start_line)) {
    throw invalid("CheckRun", { message: "An annotation needs its first and last line" });
  }
}

export function addStatus(repo, { sha, state, context = "ci", by = "ci[bot]", ...details }) {
  checkOneOf("Status", "state", state, ["pending", "success", "failure", "error"]);

  const now = timestamp();
  const status = {
    id: nextId(repo.hub),
    sha,
    by,
    state,
    context,
    description: details.description ?? null,
    target_url: details.targetUrl ?? null,
    created_at: now,
    updated_at: now,
  };
  repo.statuses.push(status);

  const { creator: _, ...fields } = statusShape(repo, status);
  const branches = branchesAt(repo, sha).map((name) => ({ name, commit: { sha } }));
  emit(repo, "status", by, { ...fields, sha, name: repo.fullName, commit: { sha }, branches });
  return status;
}
