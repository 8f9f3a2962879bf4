import { createFetch } from "../../wire/http.js";
import type { ModelApi } from "../../wire/model-api.js";
import { ADVICE, readMessagesError } from "./errors.js";
import { decodeMessagesReply } from "./reply.js";
import { encodeMessagesRequest } from "./request.js";
import { readUsage } from "./usage.js";

const API_VERSION = "2023-06-01";

export const messages: ModelApi = {
  connect(settings) {
    const fetch = createFetch(settings, {
      "anthropic-version": API_VERSION,
      ...(settings.apiKey && { "x-api-key": settings.apiKey }),
    });

    // Loading the SDK takes time, which only those who use it should pay.
    const transport = import("./transport.js").then((it) => it.createTransport(settings, fetch));

    return async (body, signal) => (await transport)(body, signal);
  },
  encode: encodeMessagesRequest,
  decode: decodeMessagesReply,
  readUsage,
  readError: readMessagesError,
  advice: ADVICE,
};
