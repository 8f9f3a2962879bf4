// The pages that are about a repository: its memory and its results.
import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { listLessons, listWithCounts, type StoredLesson } from "../../store/queries/lessons.js";
import { listMemories, type MemoryOwner } from "../../store/queries/lessons-repositories.js";
import { hasUnpricedRuns, readResults } from "../../store/queries/results.js";
import { lessonPage, memoryAddress, memoryPage, noMemoryPage, type Owner } from "./pages/memory.js";
import { resultsPage } from "./pages/results.js";
import { activateLesson, editLesson, retireLesson } from "./views/lesson-edits.js";
import { type Parts, redacted } from "./views/parts.js";

const PERIODS = 12;

const stateSchema = z.enum(["active", "candidate", "ended"]).catch("active");
const periodSchema = z.enum(["week", "month"]).catch("week");
const field = z.string().catch("");
const formSchema = z.object({ text: field, kind: field, paths: field, pattern: field });

export function repositoryRoutes(parts: Parts): Hono {
  const { store, redactor } = parts;
  const app = new Hono();

  /** Every repository that Forge has worked in has a memory. */
  async function choiceOf({ req }: Context): Promise<{ owners: MemoryOwner[]; chosen?: Owner }> {
    const owners = await listMemories(store.db);
    const name = req.query("repository")?.toLowerCase();
    const chosen = owners.find((owner) => owner.name.toLowerCase() === name);
    if (chosen || !name) return { owners, chosen };

    throw new HTTPException(404, { message: "Forge has not worked in that repository." });
  }

  async function lessonOf({ req }: Context): Promise<{ owner: Owner; lesson: StoredLesson }> {
    const owners = await listMemories(store.db);
    const owner = owners.find(({ repositoryId }) => repositoryId === req.param("repository"));
    const lessons = owner ? await listLessons(store.db, owner.repositoryId) : [];
    const lesson = lessons.find(({ id }) => id === req.param("id"));
    if (owner && lesson) return { owner, lesson };

    throw new HTTPException(404, { message: "There is no such lesson." });
  }

  app.get("/results", async (context) => {
    const { owners, chosen } = await choiceOf(context);
    const period = periodSchema.parse(context.req.query("period"));
    const repositoryId = chosen?.repositoryId;
    const results = await readResults(store.db, { repositoryId, period, periods: PERIODS });

    const since = new Date(results[0]?.start ?? 0);
    const unpriced = await hasUnpricedRuns(store.db, { repositoryId, since });

    const names = owners.map(({ name }) => name);
    return context.html(
      resultsPage({ repository: chosen?.name, names, period, results, unpriced }),
    );
  });

  app.get("/memory", async (context) => {
    const { owners, chosen } = await choiceOf(context);
    const owner = chosen ?? owners.find(({ lastNumber }) => lastNumber > 0) ?? owners[0];
    if (!owner) return context.html(noMemoryPage());

    const state = stateSchema.parse(context.req.query("state"));
    const lessons = redacted(redactor, await listWithCounts(store.db, owner.repositoryId));
    return context.html(
      memoryPage({ owner, names: owners.map(({ name }) => name), state, lessons }),
    );
  });

  app.get("/memory/:repository/:id", async (context) => {
    const { owner, lesson } = redacted(redactor, await lessonOf(context));
    return context.html(lessonPage(owner, lesson, { ...lesson, keepPattern: true }));
  });

  app.post("/memory/:repository/:id", async (context) => {
    const { owner, lesson } = await lessonOf(context);
    const { text, kind, paths, pattern } = formSchema.parse(await context.req.parseBody());
    const edit = { text, kind, paths: paths.split(/\r?\n/), keepPattern: pattern !== "" };

    const edited = await editLesson(parts, owner.repositoryId, lesson, edit);
    if (edited.ok) return context.redirect(`${memoryAddress(owner)}#${edited.id}`, 303);

    const shown = redacted(redactor, { lesson, edit });
    return context.html(lessonPage(owner, shown.lesson, shown.edit, edited.message), 422);
  });

  app.post("/memory/:repository/:id/activate", async (context) => {
    const { owner, lesson } = await lessonOf(context);
    await activateLesson(parts, owner.repositoryId, lesson.id);
    return context.redirect(`${memoryAddress(owner)}#${lesson.id}`, 303);
  });

  app.post("/memory/:repository/:id/retire", async (context) => {
    const { owner, lesson } = await lessonOf(context);
    await retireLesson(store.db, owner.repositoryId, lesson);
    return context.redirect(`${memoryAddress(owner, "ended")}#${lesson.id}`, 303);
  });

  return app;
}
