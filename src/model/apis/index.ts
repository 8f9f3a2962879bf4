import type { ModelApiName } from "../../domain/model.js";
import type { ModelApi } from "../wire/model-api.js";
import { chat } from "./chat/index.js";
import { messages } from "./messages/index.js";
import { responses } from "./responses/index.js";

export const MODEL_APIS: Record<ModelApiName, ModelApi> = { chat, responses, messages };
