import { clip } from "../text/truncate.js";
import type { RepositoryClient } from "./app.js";
import { AT_MOST_ONCE, findOrCreate } from "./transport.js";

export const CHECK_RUN_NAME = "Forge";

/** The external id tells Forge's check run from a CI job that has the same name. */
export const RUN_CHECK = { name: CHECK_RUN_NAME, externalId: "forge:report" };

/** GitHub takes no more in one request, and adds each request's to those that it has. */
const ANNOTATIONS_AT_ONCE = 50;

/** GitHub refuses more than 65,535 bytes. */
const SUMMARY_BYTES = 65_000;

/** A note that GitHub shows on a line of the diff. Its texts are plain, not Markdown. */
export interface Annotation {
  path: string;
  line: number;
  endLine?: number;
  level: "notice" | "warning" | "failure";
  title: string;
  message: string;
}

export interface FinishedCheck {
  /** Never `neutral`, which GitHub lets meet a required check. */
  conclusion: "success" | "failure" | "action_required";
  title: string;
  summary: string;
  annotations: Annotation[];
}

interface StoredCheck {
  id: number;
  conclusion: string | null;
  output: { title: string | null; summary: string | null; annotations_count: number };
}

/**
 * Gives the commit Forge's check run, and is safe to repeat. One that says something else is
 * rewritten or, since annotations cannot be taken back, followed by a new one, which GitHub then shows.
 */
export async function setCheckRun(
  { octokit, at, redact }: RepositoryClient,
  commit: string,
  { conclusion, title, summary, annotations }: FinishedCheck,
  { name, externalId } = RUN_CHECK,
): Promise<void> {
  const texts = { title: redact(title), summary: withinLimit(redact(summary)) };
  const notes = annotations.map(({ path, line, endLine = line, level, ...words }) => ({
    path,
    start_line: line,
    end_line: endLine,
    annotation_level: level,
    title: redact(words.title),
    message: redact(words.message),
  }));

  const outputFrom = (first: number) => ({
    ...texts,
    annotations: notes.slice(first, first + ANNOTATIONS_AT_ONCE),
  });
  const isCurrent = ({ conclusion: stored, output }: StoredCheck): boolean =>
    stored === conclusion && output.title === texts.title && output.summary === texts.summary;

  async function find(): Promise<StoredCheck | undefined> {
    const query = { ...at, ref: commit, check_name: name };
    const checks = await octokit.paginate(octokit.rest.checks.listForRef, query);
    const [newest] = checks
      .filter(({ external_id }) => external_id === externalId)
      .sort((a, b) => b.id - a.id);

    return newest && (isCurrent(newest) || newest.output.annotations_count === 0)
      ? newest
      : undefined;
  }

  const check = await findOrCreate(find, async () => {
    const { data } = await octokit.rest.checks.create({
      ...at,
      name,
      head_sha: commit,
      external_id: externalId,
      status: "completed",
      conclusion,
      output: outputFrom(0),
      request: AT_MOST_ONCE,
    });
    return data;
  });

  const place = { ...at, check_run_id: check.id };
  if (!isCurrent(check)) await octokit.rest.checks.update({ ...place, conclusion, output: texts });

  const stored = check.output.annotations_count;
  for (let first = stored; first < notes.length; first += ANNOTATIONS_AT_ONCE) {
    const output = outputFrom(first);
    await octokit.rest.checks.update({ ...place, output, request: AT_MOST_ONCE });
  }
}

/** A report ends with its logs, so a cut takes those first. A UTF-16 unit is 3 bytes at most. */
function withinLimit(summary: string): string {
  return Buffer.byteLength(summary) <= SUMMARY_BYTES
    ? summary
    : clip(summary, Math.floor(SUMMARY_BYTES / 3));
}
