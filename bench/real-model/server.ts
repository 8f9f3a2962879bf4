import { spawn } from "node:child_process";
import { once } from "node:events";
import { openSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { basename } from "node:path";
import { z } from "zod";
import type { ModelSettings } from "../../src/config/model.js";
import { until } from "../../test/support/forge-process.js";

export type Api = ModelSettings["api"];

const LOAD_LIMIT_MS = 10 * 60_000;
const PATHS: Record<Api, string> = { chat: "/chat/completions", responses: "/responses" };

/** Starts llama-server on loopback for as long as this process lives, and returns its base URL. */
export async function startLlama(program: string, args: string[], log: string): Promise<string> {
  const port = await freePort();
  const output = openSync(log, "w");
  const child = spawn(program, [...args, "--jinja", "--host", "127.0.0.1", "--port", `${port}`], {
    stdio: ["ignore", output, output],
  });

  await once(child, "spawn");
  child.unref();
  process.once("exit", () => child.kill("SIGKILL"));

  const url = `http://127.0.0.1:${port}/v1`;
  await until(
    "llama-server to load the model",
    async () => {
      if (child.exitCode !== null || child.signalCode !== null) {
        throw new Error(`llama-server exited:\n${readFileSync(log, "utf8").slice(-2000)}`);
      }
      return (await fetch(`${url}/health`).catch(() => undefined))?.ok;
    },
    LOAD_LIMIT_MS,
  );
  return url;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");

  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** An empty request costs no inference: a route that exists refuses it, and any other is a 404. */
export async function apisOf(url: string): Promise<Api[]> {
  const spoken: Api[] = [];

  for (const api of ["chat", "responses"] as const) {
    const headers = { "content-type": "application/json" };
    const { status } = await fetch(url + PATHS[api], { method: "POST", headers, body: "{}" });
    if (![404, 405, 501].includes(status)) spoken.push(api);
  }
  return spoken;
}

const propsSchema = z.object({
  build_info: z.string(),
  model_path: z.string(),
  default_generation_settings: z.object({ n_ctx: z.number() }),
});

export interface ServerFacts {
  version: string;
  model: string;
  contextTokens: number;
}

/** What llama-server says of itself. Other servers lack this route. */
export async function factsOf(url: string): Promise<ServerFacts | undefined> {
  const response = await fetch(new URL("../props", `${url}/`));
  const props = propsSchema.safeParse(await response.json().catch(() => undefined)).data;

  return (
    props && {
      version: `llama.cpp ${props.build_info}`,
      model: basename(props.model_path, ".gguf"),
      contextTokens: props.default_generation_settings.n_ctx,
    }
  );
}
