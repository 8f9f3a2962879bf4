import { html } from "hono/html";
import { type Lesson, lessonKindSchema } from "../../../domain/lesson.js";
import type { CountedLesson } from "../../../store/queries/lessons.js";
import type { LessonState } from "../../../store/schema/lesson-tables.js";
import type { Edit } from "../views/lesson-edits.js";
import { layout } from "./layout.js";
import { address, emptyState, type Html, outsideLink, repositoryPicker, tabs } from "./pieces.js";

export interface Owner {
  repositoryId: string;
  name: string;
}

export interface LessonList {
  owner: Owner;
  names: string[];
  state: LessonState;
  lessons: CountedLesson[];
}

const STATES: Record<LessonState, { label: string; none: string; advice: Html }> = {
  active: {
    label: "Active",
    none: "No lessons yet",
    advice: html`Forge draws lessons from reviews. To teach it one now, comment
      <code>/forge remember</code> and a sentence on any issue.`,
  },
  candidate: {
    label: "Candidates",
    none: "No candidates",
    advice: html`What a run proposes waits here until its pull request is merged.`,
  },
  ended: {
    label: "Retired",
    none: "Nothing is retired",
    advice: html`Lessons that were replaced, forgotten or retired are kept here.`,
  },
};

export function memoryAddress({ name }: Owner, state?: LessonState): string {
  return address("/memory", { repository: name, state });
}

export function noMemoryPage(): Html {
  return layout(
    { title: "Memory", section: "Memory" },
    html`<h1>Memory</h1>${emptyState(STATES.active.none, STATES.active.advice)}`,
  );
}

export function memoryPage({ owner, names, state, lessons }: LessonList): Html {
  const shown = lessons.filter((lesson) => lesson.state === state).reverse();
  const states = (["active", "candidate", "ended"] as const).map((each) => ({
    label: STATES[each].label,
    href: memoryAddress(owner, each),
    current: each === state,
    count: lessons.filter((lesson) => lesson.state === each).length,
  }));

  return layout(
    { title: `Memory of ${owner.name}`, section: "Memory" },
    html`<h1>Memory</h1>
      <div class="toolbar">
        ${tabs("State", states)}
        ${repositoryPicker({ path: "/memory", names, chosen: owner.name, offersAll: false })}
      </div>
      ${
        shown.length > 0
          ? html`<ol class="card rows">${shown.map((lesson) => row(owner, lesson, lessons))}</ol>`
          : emptyState(STATES[state].none, STATES[state].advice)
      }`,
  );
}

function row(owner: Owner, lesson: CountedLesson, all: CountedLesson[]): Html {
  const { id, text, kind, paths, forbid, author, url, date, state, counts } = lesson;
  const path = lessonPath(owner, lesson);
  const post = (verb: string, label: string): Html =>
    html`<form method="post" action="${path}/${verb}"><button aria-label="${label} ${id}">${label}</button></form>`;

  return html`<li class="lesson" id="${id}">
    <div class="what">
      <p><b class="id">${id}</b> ${text}</p>
      <p class="meta">
        ${kind} · ${paths.length > 0 ? paths.map((it) => html`<code>${it}</code> `) : "everywhere"}
        · <span class="unbroken">${outsideLink(url, `${author}, ${date}`)}</span>
        ${state === "candidate" && `· active once #${lesson.pullNumber} is merged`}
        ${history(owner, lesson, all)}
      </p>
      ${forbid && html`<p class="meta">Blocks added lines that match <code>${forbid.pattern}</code></p>`}
      <p class="meta counts">
        <span>Recalled <b>${counts.recalled}</b></span>
        <span>Applied <b>${counts.applied}</b></span>
        <span>Caught <b>${counts.caught}</b></span>
        <span>Repeated by a reviewer <b class="${counts.repeated > 0 && "warn"}">${counts.repeated}</b></span>
      </p>
    </div>
    <div class="actions">
      ${state === "active" ? html`<a class="button" href="${path}" aria-label="Edit ${id}">Edit</a>` : post("activate", "Activate")}
      ${state !== "ended" && post("retire", "Retire")}
    </div>
  </li>`;
}

/** How it ended, with links to the wordings before and after it. */
function history(owner: Owner, lesson: CountedLesson, all: CountedLesson[]): Html {
  const link = ({ id, state }: CountedLesson, text = id): Html =>
    html`<a href="${memoryAddress(owner, state)}#${id}">${text}</a>`;

  const next = all.find(({ id }) => id === lesson.replacedBy);
  const ending = next && lesson.ending ? link(next, lesson.ending) : lesson.ending;
  const before = all.filter(({ replacedBy }) => replacedBy === lesson.id);

  return html`${before.map((other) => html`· replaces ${link(other)} `)}${ending && html`· ${ending}`}`;
}

export function lessonPage(owner: Owner, lesson: Lesson, edit: Edit, problem?: string): Html {
  const kinds = lessonKindSchema.options.map(
    (kind) => html`<option ${kind === edit.kind && "selected"}>${kind}</option>`,
  );

  return layout(
    { title: `Edit ${lesson.id}`, section: "Memory" },
    html`<p class="meta crumbs"><a href="${memoryAddress(owner)}">${owner.name}</a> / ${lesson.id}</p>
      <h1>Edit a lesson</h1>
      <form class="card padded fields" method="post" action="${lessonPath(owner, lesson)}">
        ${problem && html`<p class="note bad" role="alert">${problem}</p>`}
        <label>Lesson, as one general sentence
          <textarea name="text" rows="3" required>${edit.text}</textarea>
        </label>
        <label>Kind <select name="kind">${kinds}</select></label>
        <label>Paths or globs, one a line. With none, it applies everywhere
          <textarea name="paths" rows="3">${edit.paths.join("\n")}</textarea>
        </label>
        ${
          lesson.forbid &&
          html`<label class="choice"><input type="checkbox" name="pattern" ${edit.keepPattern && "checked"}>
            <span>Block added lines that match <code>${lesson.forbid.pattern}</code></span></label>`
        }
        <p class="meta">The new wording replaces ${lesson.id} under a new id, and keeps its source.</p>
        <div class="actions">
          <button class="primary">Save</button><a class="button" href="${memoryAddress(owner)}">Cancel</a>
        </div>
      </form>`,
  );
}

function lessonPath({ repositoryId }: Owner, { id }: Lesson): string {
  return `/memory/${encodeURIComponent(repositoryId)}/${id}`;
}
