// What each run is asked for, and the model that does it.
import {
  CHECK,
  commit,
  FIXED,
  NEW_TEST,
  plan,
  planFix,
  project,
  shell,
  together,
  write,
} from "../../test/support/project.js";
import { call, type RecordedRequest, type Reply } from "../../test/support/scripted-model.js";
import { REMOVED_FILE } from "./person.js";
import type { Job, Kind } from "./plan.js";
import type { GitHub, Repo } from "./stage.js";

export const REVISED = "exports.add = (left, right) => left + right;\n";
export const PULL_BRANCH = "feature";

/** Long enough for a kill to land inside. */
const SLOW = "sleep 0.3";

const answer = (id: string): Reply =>
  call("respond_to_feedback", { id, outcome: "addressed", reply: "Renamed them." });

/** Each step is safe to repeat from its start. */
const STEPS: Record<Kind, Reply[]> = {
  issue: [
    planFix,
    together(write("src/add.js", FIXED), shell(SLOW), write("test/add.test.js", NEW_TEST)),
    commit(),
  ],
  revise: [
    plan(["src/add.js"]),
    together(write("src/add.js", REVISED), shell(`${SLOW}; ${CHECK}`)),
    together(commit("Name the operands"), answer("F1"), answer("F2"), answer("F3")),
  ],
};

export interface Asked {
  job: Job;
  repo: Repo;
  /** Of the issue or pull request. */
  number: number;
}

export async function createRepository(github: GitHub, job: Job): Promise<Repo> {
  const config = `setup: [${SLOW}]\ncommits: { signed: ${job.signed} }`;
  const repo = await github.createRepository({ name: job.name, files: project({}, config) });

  if (job.kind === "revise") {
    await repo.openPull({ head: PULL_BRANCH, title: job.name, files: { "src/add.js": FIXED } });
  }
  if (job.word?.act === "force-pushes") {
    await repo.push({ branch: PULL_BRANCH, files: { [REMOVED_FILE]: "Oops\n" } });
  }
  return repo;
}

/** A labelled issue, or a review with two threads and a remark that has no thread. */
export async function ask(job: Job, repo: Repo): Promise<Asked> {
  if (job.kind === "issue") {
    const { number } = await repo.openIssue({ title: job.name, body: "2+2=0", labels: ["forge"] });
    return { job, repo, number };
  }

  const { number } = repo.pulls[0];
  const remark = (body: string): object => ({ path: "src/add.js", line: 1, body });
  const comments = [
    remark(`Always use whole words in ${job.name}.`),
    remark(`Name b too, in ${job.name}.`),
  ];

  await repo.review(number, { body: `/forge revise Name the operands of ${job.name}.`, comments });
  return { job, repo, number };
}

/** The name of the job that a request is for, unless it is about none in particular. */
export function jobNamedIn({ messages }: RecordedRequest): string | undefined {
  return /\brun-\d+\b/.exec(messages[0]?.text ?? "")?.[0];
}

/** Goes by the conversation alone, and repeats a step that was interrupted, as a model would. */
export function nextStep(kind: Kind, { messages, last }: RecordedRequest): Reply {
  const said = messages.findLast(({ role }) => role === "assistant")?.text ?? "";
  const previous = Number(/^Step (\d+)/.exec(said)?.[1] ?? 0);
  const number = last.includes("(interrupted)") ? previous : previous + 1;

  return { ...STEPS[kind][number - 1], text: `Step ${number}.` };
}

/** One remark of each review teaches a lesson, which Forge then announces in a comment. */
export function verdictOn({ last }: RecordedRequest): Reply {
  const lesson = { verdict: "new", text: "Operands get whole words as names.", paths: ["src/**"] };
  return { text: JSON.stringify(last.includes("Always use") ? lesson : { verdict: "none" }) };
}
