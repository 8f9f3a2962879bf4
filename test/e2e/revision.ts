// A person's pull request, and the steps with which a model revises it.
import { commit, FIXED, plan, project, together, write } from "../support/project.js";
import { call } from "../support/scripted-model.js";

export const RENAMED = "exports.add = (left, right) => left + right;\n";

export const answer = (id, outcome = "addressed", reply = "Renamed them.") =>
  call("respond_to_feedback", { id, outcome, reply });

export const change = (path, content, message = "Name the operands") =>
  together(plan([path]), write(path, content), commit(message));

export const rename = change("src/add.js", RENAMED);
export const finish = { text: "The operands have names now." };
export const renameAndAnswer = together(rename, answer("F1"));

export const remark = (body, line = 1) => ({ path: "src/add.js", line, body });

export async function personsPull(world, { config = "", files = {}, ...pull } = {}) {
  const repo = await world.repository({ files: project({}, config) });
  const opened = await repo.openPull({ files: { "src/add.js": FIXED, ...files }, ...pull });

  return { repo, pull: opened, number: opened.number };
}
