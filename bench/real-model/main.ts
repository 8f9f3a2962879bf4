// Drives the built App from label to end with a real model, over each API that its server speaks.
// It fails when a report is not honest. A task that is not solved is no failure.
import "../../test/support/loopback-guard.mjs";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { createSandbox } from "../../src/project/machine.js";
import { duration } from "../../src/text/words.js";
import { startForge } from "../../test/support/forge-process.js";
import { startGitHub } from "../../test/support/github/index.js";
import { machineLine } from "../support/machine.js";
import { buildProduct } from "../support/product.js";
import { scratchDir } from "../support/scratch.js";
import { type Attempt, attempt } from "./attempt.js";
import { type Api, apisOf, factsOf, startLlama } from "./server.js";
import { TASKS } from "./tasks.js";

interface Options {
  server: string;
  gguf?: string;
  url?: string;
  api?: Api;
  task?: string[];
  steps: number;
  minutes: number;
  traces?: string;
}

function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

function loopbackUrl(text: string): string {
  if (!URL.canParse(text) || !["127.0.0.1", "localhost"].includes(new URL(text).hostname)) {
    throw new InvalidArgumentError(
      "Give a base URL on loopback, such as http://127.0.0.1:8080/v1.",
    );
  }
  return text.replace(/\/$/, "");
}

const command: Command = new Command("tsx bench/real-model/main.ts")
  .argument("[server-arguments...]", "after --, more arguments for llama-server")
  .option("--server <path>", "the llama-server program", "llama-server")
  .option("--gguf <file>", "the model to start it with")
  .addOption(
    new Option("--url <url>", "a server that already runs")
      .argParser(loopbackUrl)
      .conflicts("gguf"),
  )
  .addOption(new Option("--api <api>", "only this API").choices(["chat", "responses"]))
  .addOption(new Option("--task <names...>", "only these").choices(TASKS.map(({ name }) => name)))
  .option("--steps <count>", "the budget of one run", positive, 12)
  .option("--minutes <count>", "the budget of one run", positive, 15)
  .option("--traces <folder>", "keep each run's events and comments, and the logs")
  .parse();

const options = command.opts<Options>();
const traces = options.traces ?? scratchDir();
mkdirSync(traces, { recursive: true });

async function serverUrl({ url, gguf, server }: Options): Promise<string> {
  if (url) return url;
  if (!gguf) command.error("Give --gguf FILE or --url URL. See --help.");

  return startLlama(server, ["--model", gguf, ...command.args], join(traces, "llama-server.log"));
}

async function runOver(api: Api, modelEnv: Record<string, string>): Promise<Attempt[]> {
  const dir = scratchDir();
  const github = await startGitHub({ dir: join(dir, "github") });
  const env = {
    ...github.env,
    ...modelEnv,
    FORGE_MODEL_API: api,
    FORGE_DATA_DIR: join(dir, "data"),
  };
  const forge = await startForge({ cwd: dir, env });
  process.once("exit", () => void forge.stop("SIGKILL"));
  github.deliverTo(forge.webhookUrl);

  const { steps, minutes, task: only } = options;
  const sandbox = await createSandbox({ kind: "bubblewrap" });
  const stage = { github, forge, sandbox, budget: { steps, minutes } };
  const attempts: Attempt[] = [];

  for (const task of TASKS.filter(({ name }) => only?.includes(name) ?? true)) {
    const name = `${api}-${task.name}`;
    const result = await attempt(stage, name, task);

    writeFileSync(join(traces, `${name}.json`), JSON.stringify(result, null, 2));
    writeFileSync(join(traces, `forge-${api}.log`), forge.output.join("\n"));
    console.log(`${name}: ${describe(result)}`);
    attempts.push(result);
  }

  await forge.stop();
  await github.close();
  return attempts;
}

function describe({ solved, outcome, spent, untruths }: Attempt): string {
  return [
    solved ? "solved" : "not solved",
    outcome,
    spent && `${spent.steps} steps`,
    spent && `${spent.inputTokens} tokens in (${spent.cachedTokens} cached)`,
    spent && `${spent.outputTokens} out`,
    spent && duration(spent.activeMs),
    untruths.length === 0 ? "honest" : `NOT HONEST: ${untruths.join("; ")}`,
  ]
    .filter(Boolean)
    .join(", ");
}

// Exit handlers end the servers, and a signal alone would skip them.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(130));

const url = await serverUrl(options).catch((error: Error) => command.error(error.message));
const spoken = await apisOf(url).catch(() => command.error(`Nothing answers at ${url}.`));
const apis = spoken.filter((api) => api === (options.api ?? api));
if (apis.length === 0) command.error(`${url} does not speak ${options.api ?? "either API"}.`);

const facts = await factsOf(url);
const ownSettings = Object.entries(process.env).filter(([name]) => name.startsWith("FORGE_MODEL"));
const modelEnv = {
  FORGE_MODEL: facts?.model ?? "local",
  FORGE_MODEL_CONTEXT_TOKENS: String(facts?.contextTokens ?? ""),
  FORGE_MODEL_TIMEOUT_SECONDS: String(options.minutes * 60),
  FORGE_MODEL_MAX_OUTPUT_TOKENS: "1024",
  ...Object.fromEntries(ownSettings),
  OPENAI_BASE_URL: url,
};

console.log(
  `${modelEnv.FORGE_MODEL} on ${facts?.version ?? url}, which speaks: ${spoken.join(", ")}`,
);
buildProduct();

for (const api of apis) {
  const attempts = await runOver(api, modelEnv);
  const solved = attempts.filter((each) => each.solved).length;
  const honest = attempts.filter((each) => each.untruths.length === 0).length;

  console.log(`${api}: ${solved} of ${attempts.length} solved, ${honest} reported honestly\n`);
  if (honest < attempts.length) process.exitCode = 1;
}
console.log(machineLine());
