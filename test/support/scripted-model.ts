// A model on loopback that answers from a script, over each of the three APIs. It refuses
// the histories that real providers refuse. The demo uses it too, so it must not import vitest.
import { once } from "node:events";
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
} from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { chat } from "./scripted-model/chat.js";
import type { Answer, Conversation, SeenMessage } from "./scripted-model/dialect.js";
import { messagesApi } from "./scripted-model/messages.js";
import { responses } from "./scripted-model/responses.js";

export interface Reply {
  text?: string;
  /** A string as `args` is sent as it is, so it can be broken JSON. */
  calls?: { name: string; args?: unknown; id?: string }[];
  /** Ends the reply as if it had hit the output limit. */
  cutOff?: boolean;
  /** Answers the gate's one request for proof. Otherwise the last reply is repeated, unrecorded. */
  proving?: boolean;
}

/** An HTTP answer, sent as it is. A `body` that is not a string is sent as JSON. */
export interface Fault {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
}

/** Server-sent events, sent as they are. Then the stream closes, unless it is dropped or hangs. */
export interface RawStream {
  events: unknown[];
  end?: "drop" | "hang";
}

type Outcome = Reply | Fault | RawStream;
type Responder = (request: RecordedRequest) => Outcome | Promise<Outcome>;
export type Step = Outcome | Responder;
export type Script = Step[] | Responder;

export interface RecordedRequest {
  api: "chat" | "responses" | "messages";
  /** With its query string. */
  path: string;
  body: Record<string, unknown>;
  headers: IncomingHttpHeaders;
  system: string;
  tools: string[];
  messages: SeenMessage[];
  /** The text of everything after the last assistant message. */
  last: string;
  /** Assistant messages so far. */
  turn: number;
}

export interface ScriptedModel {
  /** Ends in `/v1`. */
  url: string;
  /** Every well-formed request, in order of arrival. */
  requests: RecordedRequest[];
  /** Why requests got a 400 that no step asked for: bad history, no step left, a step that threw. */
  refusals: string[];
  /** Appends steps. With a function as the script, they are used before it. */
  push(...steps: Step[]): void;
  close(): Promise<void>;
}

const UNPROVEN = "The checks pass, but these criteria are not proven";

export function call(name: string, args: unknown = {}): Reply {
  return { calls: [{ name, args }] };
}

/** `aside` answers the requests that have no tools, outside the script and the list of requests. */
export async function startScriptedModel(
  script: Script = [],
  aside?: Responder,
): Promise<ScriptedModel> {
  const steps = Array.isArray(script) ? [...script] : [];
  const fallback = Array.isArray(script) ? undefined : script;
  const requests: RecordedRequest[] = [];
  const refusals: string[] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const request = await readRequest(incoming);
    if (request.last.startsWith(UNPROVEN) && !(steps[0] && "proving" in steps[0])) {
      const text = request.messages.findLast(({ role }) => role === "assistant")?.text;
      return sendAnswer(response, request, answerOf({ text }, request, 0));
    }

    const apart = request.tools.length === 0 ? aside : undefined;
    const id = apart ? 0 : requests.push(request);

    const step = apart ?? steps.shift() ?? fallback;
    if (!step) throw new Error("script exhausted");
    const outcome = typeof step === "function" ? await step(request) : step;

    if ("status" in outcome) sendWhole(response, outcome);
    else if ("events" in outcome) sendStream(response, request, outcome);
    else sendAnswer(response, request, answerOf(outcome, request, id));
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error: Error) => {
      refusals.push(error.message);
      const body = { error: { message: error.message, type: "invalid_request_error" } };
      sendWhole(response, { status: 400, body });
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    refusals,
    push: (...more) => void steps.push(...more),
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

const DIALECTS = { chat, responses, messages: messagesApi };
const APIS: Record<string, RecordedRequest["api"]> = {
  "POST /v1/chat/completions": "chat",
  "POST /v1/responses": "responses",
  "POST /v1/messages": "messages",
};

async function readRequest(incoming: IncomingMessage): Promise<RecordedRequest> {
  const { method, url: path = "", headers } = incoming;
  const api = APIS[`${method} ${path.split("?")[0]}`];
  if (!api) throw new Error(`no route for ${method} ${path}`);

  const body = (await json(incoming)) as Record<string, unknown>;
  if (!body.model) throw new Error("model is required");
  if (Array.isArray(body.tools) && body.tools.length === 0) {
    throw new Error("tools must not be an empty array");
  }

  const conversation = DIALECTS[api].read(body as never);
  checkCalls(conversation);
  checkTurns(conversation, api);

  const messages = conversation.messages.map(({ role, text }) => ({ role, text }));
  const fresh = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  const last = fresh.map(({ text }) => text).join("\n");
  const turn = messages.filter(({ role }) => role === "assistant").length;

  return { api, path, body, headers, ...conversation, messages, last, turn };
}

/** Every call needs a usable id, JSON arguments, and one result before anything else is said. */
function checkCalls({ messages }: Conversation): void {
  const seen = new Set<string>();
  const open = new Set<string>();

  function requireAllAnswered(): void {
    if (open.size > 0) throw new Error(`no result for the call ${[...open].join(", ")}`);
  }

  for (const { role, calls = [], callId = "" } of messages) {
    if (role !== "tool") requireAllAnswered();
    else if (!open.delete(callId)) throw new Error(`the result ${callId} answers no call`);

    for (const { id, arguments: args } of calls) {
      if (!id || id.length > 40 || seen.has(id)) throw new Error(`bad or repeated call id "${id}"`);
      if (!isJson(args)) throw new Error(`the arguments of the call ${id} are not JSON`);
      seen.add(id);
      open.add(id);
    }
  }
  requireAllAnswered();
}

/** As Mistral does. On Messages, results and the user's words are blocks of one turn. */
function checkTurns({ messages }: Conversation, api: RecordedRequest["api"]): void {
  for (const [index, { role, text, calls }] of messages.entries()) {
    if (role === "assistant" && !text.trim() && !calls?.length) {
      throw new Error("an assistant message must have content or calls");
    }
    if (role === "user" && messages[index - 1]?.role === "tool" && api !== "messages") {
      throw new Error("unexpected role user after role tool");
    }
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function answerOf(reply: Reply, { body }: RecordedRequest, id: number): Answer {
  const { text = "", cutOff = false } = reply;
  const calls = (reply.calls ?? []).map((each, index) => ({
    id: each.id ?? `call_${id}_${index}`,
    name: each.name,
    arguments: asText(each.args ?? {}),
  }));

  const inputTokens = Math.ceil(JSON.stringify(body).length / 4);
  const outputTokens = Math.ceil(JSON.stringify([text, calls]).length / 4);
  return { id, model: String(body.model), text, calls, cutOff, inputTokens, outputTokens };
}

function sendAnswer(response: ServerResponse, request: RecordedRequest, answer: Answer): void {
  const { api, body } = request;

  if (body.stream)
    sendStream(response, request, { events: DIALECTS[api].events(answer, body as never) });
  else sendWhole(response, { status: 200, body: DIALECTS[api].whole(answer) });
}

function sendWhole(response: ServerResponse, { status, body = "", headers }: Fault): void {
  const type = typeof body === "string" ? "text/plain" : "application/json";
  response.writeHead(status, { "content-type": type, ...headers }).end(asText(body));
}

function sendStream(
  response: ServerResponse,
  { api }: RecordedRequest,
  { events, end }: RawStream,
): void {
  const nameOf = (event: unknown): string =>
    api === "messages" ? `event: ${(event as { type: string }).type}\n` : "";
  const text = events.map((event) => `${nameOf(event)}data: ${asText(event)}\n\n`).join("");

  response.writeHead(200, { "content-type": "text/event-stream" });
  response.write(`: open\n\n${text}`, () => {
    if (end === "drop") response.destroy();
    else if (end !== "hang") response.end();
  });
}

function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
