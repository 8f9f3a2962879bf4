import { openAiEndpoint } from "../../openai/endpoint.js";
import type { ModelApi } from "../../wire/model-api.js";
import { decodeChatReply } from "./reply.js";
import { encodeChatRequest } from "./request.js";

export const chat: ModelApi = {
  ...openAiEndpoint("/chat/completions"),
  encode: encodeChatRequest,
  decode: decodeChatReply,
};
