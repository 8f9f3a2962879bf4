// What the writers of samples and the test that reads them agree on.
import { fileURLToPath } from "node:url";
import { remark } from "../../e2e/revision.js";
import { until } from "../../support/forge-process.js";
import { startGitHub } from "../../support/github/index.js";

/** A stored run holds its clone URL, and so this port. No system hands it out as a free one. */
const GITHUB_PORT = 24_917;

export const STORE = "database.tar.br";
export const BACKUP = "backup.jsonl.gz";

export const LESSON = "Operands get whole words as names.";

/** The waiting run wrote this file before it asked, so only the store has it. */
export const DRAFT = { path: "src/divide.js", content: "exports.divide = (a, b) => a / b;\n" };

export const folderOf = (release) => fileURLToPath(new URL(release, import.meta.url));

/** Waits its turn if another test run has the port. */
export function startSampleGitHub(dir) {
  return until(`port ${GITHUB_PORT} to be free`, () =>
    startGitHub({ dir, port: GITHUB_PORT }).catch((error) => {
      if (error.code !== "EADDRINUSE") throw error;
    }),
  );
}

export const settingsFor = (github, model, dataDir) => ({
  ...github.env,
  OPENAI_BASE_URL: model.url,
  OPENAI_API_KEY: "model-key-0123456789",
  FORGE_MODEL: "scripted",
  FORGE_MODEL_PRICE_INPUT: "1",
  FORGE_MODEL_PRICE_OUTPUT: "4",
  FORGE_DATA_DIR: dataDir,
});

/** An issue, a revision that teaches a lesson, and a run that waits. */
export async function play(repo, forge) {
  const newestRunIs = (state, count) =>
    until(`run ${count} to be ${state}`, async () => {
      const runs = await forge.api("/api/runs");
      return runs.length === count && runs[0].state === state;
    });

  await repo.openIssue({ title: "add() subtracts", body: "2 + 2 is 0.", labels: ["forge"] });
  await newestRunIs("finished", 1);

  const { number } = repo.pulls[0];
  await repo.review(number, { body: "/forge revise", comments: [remark("Use whole words.")] });
  await until("the lesson", () => repo.comments(number).some(({ body }) => /learnt/.test(body)));

  await repo.openIssue({ title: "Add divide()", body: "Like add().", labels: ["forge"] });
  await newestRunIs("waiting", 3);
}
