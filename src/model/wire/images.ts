import type { Image, Message } from "../../domain/model.js";
import { count, paragraphs } from "../../text/words.js";

export function dataUrlOf({ mediaType, bytes }: Image): string {
  return `data:${mediaType};base64,${bytes.toString("base64")}`;
}

export function hasImages(messages: readonly Message[]): boolean {
  return messages.some((message) => message.role === "user" && message.images?.length);
}

/** The model is told, so that it does not answer as if it had seen them. */
export function withoutImages(messages: readonly Message[]): Message[] {
  return messages.map((message) => {
    if (message.role !== "user" || !message.images?.length) return message;

    const note =
      `[${count(message.images.length, "image")} left out here: this model could not be shown ` +
      "images. If the task depends on one, say that you did not see it.]";
    return { role: "user", text: paragraphs(message.text, note) };
  });
}
