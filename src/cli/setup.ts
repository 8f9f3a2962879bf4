import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { resolve } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { loadEnvironment } from "../config/dotenv.js";
import type { Environment } from "../config/environment.js";
import { codeOf, messageOf, UserError } from "../domain/errors.js";
import { requireWritable } from "../server/setup/env-file.js";
import { cautions, type Summary } from "../server/setup/pages.js";
import { createSetupRoutes } from "../server/setup/routes.js";
import { lines, paragraphs } from "../text/words.js";

/** Never HOST: these pages write Forge's keys and choose where its model key is sent. */
const LOOPBACK = "127.0.0.1";
const APP_SETTINGS = ["APP_ID", "PRIVATE_KEY", "PRIVATE_KEY_PATH", "WEBHOOK_SECRET"];

export interface SetupOptions {
  port?: string;
  relay?: string;
  /** Forge starts as soon as it is set up. */
  thenStart?: boolean;
}

interface Surroundings {
  cwd: string;
  env: Environment;
  print(text: string): void;
}

/** `forge setup`. Resolves when the last page has been sent. */
export async function setup(
  { port = "0", relay = "https://smee.io", thenStart }: SetupOptions,
  { cwd, env, print }: Surroundings,
): Promise<void> {
  if (!/^https?:\/\//.test(relay) || !URL.canParse(relay)) {
    throw new UserError("--relay takes a smee server's URL, such as https://smee.io.");
  }

  const envFile = resolve(cwd, ".env");
  // A file that cannot be written or read must stop set-up before GitHub gives any keys.
  requireWritable(envFile);
  loadEnvironment(envFile, env);

  const { server, actualPort } = await listenOnLoopback(port);
  let summary: Summary | undefined;

  const { routes, link } = createSetupRoutes({
    envFile,
    env,
    relay,
    origin: `http://${LOOPBACK}:${actualPort}`,
    commands: nextCommands(env, thenStart),
    onRegistered: ({ name }) => print(`Registered the App "${name}". Its keys are in ${envFile}.`),
    onDone(done) {
      summary = done;
    },
  });
  print(invitation(link, actualPort, env));

  const respond = getRequestListener(routes.fetch, { overrideGlobalObjects: false });
  const finished = await new Promise<Summary>((finish) => {
    // After a double click, the browser shows the answer to its second request.
    let unanswered = 0;

    server.on("request", async (request, response) => {
      unanswered++;
      await Promise.allSettled([once(response, "close"), respond(request, response)]);
      unanswered--;
      if (summary && unanswered === 0) finish(summary);
    });
  });

  server.close().closeAllConnections();
  print(farewell(finished));
}

/** Before `forge start`: a person at a terminal who has no App yet is led through set-up. */
export async function setupIfNew(): Promise<void> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return;

  const settings = loadEnvironment(resolve(".env"), process.env);
  if (APP_SETTINGS.some((name) => settings[name]?.trim())) return;

  console.log("Forge has no GitHub App yet, so set-up comes first.\n");
  await setup({ thenStart: true }, { cwd: process.cwd(), env: process.env, print: console.log });
}

async function listenOnLoopback(port: string): Promise<{ server: Server; actualPort: number }> {
  if (!/^\d+$/.test(port) || Number(port) > 65_535) {
    throw new UserError("--port takes a number from 0 to 65535.");
  }

  const server = createServer();
  try {
    await once(server.listen(Number(port), LOOPBACK), "listening");
  } catch (error) {
    const why = codeOf(error) === "EADDRINUSE" ? "it is in use" : messageOf(error);
    throw new UserError(`Set-up cannot listen on port ${port}: ${why}. Choose another --port.`);
  }

  const address = server.address();
  return { server, actualPort: typeof address === "object" && address ? address.port : 0 };
}

/** Someone who came through an npm script may have no `forge` on their PATH. */
function nextCommands(env: Environment, thenStart = false): Summary["commands"] {
  const { start, doctor } = ["setup", "start"].includes(env.npm_lifecycle_event ?? "")
    ? { start: "npm start", doctor: "npm run doctor" }
    : { start: "forge start", doctor: "forge doctor" };

  return thenStart ? { doctor } : { start, doctor };
}

function invitation(link: string, port: number, env: Environment): string {
  const tunnel = `ssh -L ${port}:${LOOPBACK}:${port} THIS-MACHINE`;

  return `${paragraphs(
    "Open this link to register the GitHub App and choose a model:",
    `  ${link}`,
    env.SSH_CONNECTION && `It works on this machine only. From your own, first run: ${tunnel}`,
    "Ctrl-C stops set-up. What it has saved stays saved.",
  )}\n`;
}

function farewell(summary: Summary): string {
  const { envFile, commands, model, installUrl } = summary;
  const steps = [
    commands.start && `Start Forge: ${commands.start}`,
    `Install the App on your repositories${installUrl ? `: ${installUrl}` : "."}`,
    'Label an issue "forge".',
  ].filter(Boolean);

  return `${paragraphs(
    lines(`Saved the model ${model.name} in ${envFile}.`, ...cautions(summary)),
    lines("Next:", ...steps.map((step, at) => `  ${at + 1}. ${step}`)),
    lines(
      "Forge's pushes start your CI, with the repository's secrets.",
      "`approval: diff` in .github/forge.yml holds each push until a maintainer has read it.",
    ),
  )}\n`;
}
