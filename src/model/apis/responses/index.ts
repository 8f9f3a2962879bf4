import { openAiEndpoint } from "../../openai/endpoint.js";
import type { ModelApi } from "../../wire/model-api.js";
import { decodeResponsesReply } from "./reply.js";
import { encodeResponsesRequest } from "./request.js";

export const responses: ModelApi = {
  ...openAiEndpoint("/responses"),
  encode: encodeResponsesRequest,
  decode: decodeResponsesReply,
};
