// What the independent tester makes of one task and of several solutions. See docs/test-guard.md.
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { independentTally } from "../../src/app/report/independent.js";
import { costWords } from "../../src/app/report/wording.js";
import { readTask } from "../../src/cli/local/input.js";
import { codeOf, messageOf, UserError } from "../../src/domain/errors.js";
import { disagreements } from "../../src/domain/independent.js";
import { stripAnsi } from "../../src/text/truncate.js";
import { bullets, lines, paragraphs, titledList } from "../../src/text/words.js";
import { runTrial, type Trial, type TrialResult } from "./trial.js";

const USAGE =
  "Give --repo PATH --task FILE --base REF --head NAME=REF [--head NAME=REF…] [--json FILE], " +
  "and the model in FORGE_MODEL, OPENAI_BASE_URL and OPENAI_API_KEY.";

function readOptions(): Trial & { json?: string } {
  const text = { type: "string" } as const;
  const { repo, task, base, head, json } = parseArgs({
    options: { repo: text, task: text, base: text, head: { ...text, multiple: true }, json: text },
  }).values;
  if (!repo || !task || !base || !head) throw new UserError(USAGE);

  const heads = head.map((pair) => {
    const [, name, ref] = /^([^=]+)=(.+)$/.exec(pair) ?? [];
    if (!name || !ref) throw new UserError(`--head takes NAME=REF, not "${pair}".`);
    return { name, ref };
  });
  return { repo: resolve(repo), task: readTask(undefined, task), base, heads, json };
}

function describe({ written, heads }: TrialResult): string {
  const kept = written.ok ? written.suite.kept : [];

  return paragraphs(
    !written.ok && written.lack,
    titledList(
      "Kept:",
      kept.map(({ name, guard }) => (guard ? `${name} (guard)` : name)),
    ),
    written.ok && titledList("Dropped:", written.suite.dropped),
    ...heads.map((head) =>
      lines(
        `${head.name}: ${independentTally(head)}`,
        bullets(disagreements(head).map(({ name, objection }) => lines(name, objection))),
      ),
    ),
    written.spent && `${costWords(written.spent)}.`,
  );
}

function asJson({ written, heads }: TrialResult): string {
  const files = written.ok ? written.suite.files : [];
  const texts = files.map(({ path, bytes }) => ({ path, text: bytes.toString() }));
  const suite = written.ok ? { ...written.suite, files: texts } : undefined;

  return `${JSON.stringify({ ...written, suite, heads }, null, 2)}\n`;
}

try {
  const options = readOptions();
  const result = await runTrial(options);

  console.log(stripAnsi(describe(result)));
  if (options.json) writeFileSync(options.json, asJson(result));
} catch (error) {
  if (!(error instanceof UserError || codeOf(error)?.startsWith("ERR_PARSE_ARGS"))) throw error;

  console.error(messageOf(error));
  process.exitCode = 2;
}
