// What Forge has to deal with: commands from a maintainer, and runs that never finish.
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { Webhooks } from "@octokit/webhooks";
import { BOT } from "../../test/support/github/index.js";
import { CHECK, plan, project, shell, together, write } from "../../test/support/project.js";
import type { RecordedRequest, Reply } from "../../test/support/scripted-model.js";
import type { GitHub, Repo } from "../crashes/stage.js";
import type { SignedDelivery } from "./sender.js";

const COMMANDS_PER_ISSUE = 10;
const THINKING_MS = 1000;

type Payload = Record<string, unknown>;

export interface Commands {
  ids: string[];
  deliveries: SignedDelivery[];
  /** How many of them Forge has answered on GitHub. */
  answered(): number;
}

/** Comments `/forge status` so many times, and returns the deliveries unsent. */
export async function recordCommands(github: GitHub, count: number): Promise<Commands> {
  const repo: Repo = await github.createRepository({ name: "busy" });
  const numbers: number[] = [];

  for (let made = 0; made < count; made += COMMANDS_PER_ISSUE) {
    numbers.push((await repo.openIssue({ title: `Question ${made}` })).number);
  }
  for (let made = 0; made < count; made++) {
    await repo.comment(numbers[made % numbers.length], "/forge status");
  }

  const recorded = github.deliveries.filter(({ event }) => event === "issue_comment");
  const signer = new Webhooks({ secret: github.env.WEBHOOK_SECRET });
  const example = realExample();

  async function signed({
    id,
    payload,
  }: {
    id: string;
    payload: Payload;
  }): Promise<SignedDelivery> {
    const body = JSON.stringify(padded(payload, example));
    const headers = {
      "content-type": "application/json",
      "x-github-event": "issue_comment",
      "x-github-delivery": id,
      "x-hub-signature-256": await signer.sign(body),
    };
    return { headers, body };
  }

  return {
    ids: recorded.map(({ id }) => id),
    deliveries: await Promise.all(recorded.map(signed)),
    answered: () =>
      numbers.flatMap((number) => repo.comments(number)).filter(({ author }) => author === BOT)
        .length,
  };
}

function realExample(): Payload {
  const events: { name: string; examples: Payload[] }[] = createRequire(import.meta.url)(
    "@octokit/webhooks-examples",
  );
  return events.find(({ name }) => name === "issue_comment")?.examples[0] ?? {};
}

/** The stand-in sends only the fields that matter. With the example's, it is as large as GitHub's. */
function padded(payload: Payload, example: Payload): Payload {
  const fields = Object.entries(payload).map(([name, value]) => [
    name,
    typeof value === "object" ? { ...Object(example[name]), ...value } : value,
  ]);
  return Object.fromEntries(fields);
}

export async function startRuns(github: GitHub, count: number): Promise<void> {
  for (let made = 0; made < count; made++) {
    const files = project({}, "budget: { steps: 1000 }");
    const repo: Repo = await github.createRepository({ name: `work-${made}`, files });

    await repo.openIssue({ title: "add() subtracts", labels: ["forge"] });
  }
}

/** Thinks for a second, then edits a file and runs the tests, again and again. */
export async function endlessWork({ turn }: RecordedRequest): Promise<Reply> {
  await sleep(THINKING_MS);
  if (turn === 0) return plan(["src/add.js"]);

  const edit = write("src/add.js", `// Try ${turn}\nexports.add = (a, b) => a + b;\n`);
  return together(edit, shell(`${CHECK}; echo ${turn}`));
}
