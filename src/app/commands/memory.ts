import { listWithCounts } from "../../store/queries/lessons.js";
import { touchMemory } from "../../store/queries/lessons-repositories.js";
import { reply } from "../dispatch/context.js";
import { memoryReply } from "../report/lessons.js";
import type { SlashCommand } from "./shared/slash-command.js";

export const memory: SlashCommand = {
  name: "memory",
  usage: "",
  help: "List the lessons.",
  where: "anywhere",

  async act(dispatch) {
    const { store, trigger } = dispatch;
    await touchMemory(store.db, trigger.repository);

    const lessons = (await listWithCounts(store.db, trigger.repository.id))
      .filter(({ state }) => state !== "ended")
      .map((it) => ({ ...it, waitsFor: (it.state === "candidate" && it.pullNumber) || undefined }));
    await reply(dispatch, memoryReply(lessons));
  },
};
