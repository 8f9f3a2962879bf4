import type { Criterion } from "../../domain/task.js";

export interface ProposedCriterion {
  id?: string;
  text?: string;
  check?: string;
}

interface Merged {
  criteria: Criterion[];
  notes: string[];
  problems: string[];
}

/**
 * Applies a proposal to the criteria so far. None is ever dropped, so an id keeps its meaning and a
 * failing criterion cannot vanish by omission. The agent may reword its own.
 */
export function mergeCriteria(
  proposed: readonly ProposedCriterion[],
  taskCriteria: readonly Criterion[],
  previous: readonly Criterion[],
): Merged {
  const criteria = carryOver(taskCriteria, previous);
  const notes: string[] = [];
  const problems: string[] = [];

  for (const entry of proposed) {
    const id = entry.id?.trim().toUpperCase();
    const text = entry.text?.trim();
    const check = entry.check?.trim();

    let criterion = criteria.find((known) => (id ? known.id === id : sameText(known.text, text)));
    if (!criterion && !id && text) {
      criterion = { id: nextId(criteria), text, origin: "agent" };
      criteria.push(criterion);
    }
    if (!criterion) {
      const fault = id ? `There is no criterion ${id}.` : "A criterion needs an id or a text.";
      const valid = criteria.map((known) => known.id).join(", ") || "none";
      problems.push(`${fault} Valid ids: ${valid}. To add a criterion, give a text and no id.`);
      continue;
    }

    if (check && !criterion.pinned) criterion.check = check;
    else if (check && check !== criterion.check) {
      notes.push(`${criterion.id} keeps its check, which is the command that fails in CI.`);
    }
    if (text && !sameText(criterion.text, text)) {
      if (criterion.origin === "agent") criterion.text = text;
      else notes.push(`${criterion.id} is a person's criterion, so it keeps its wording.`);
    }
  }

  const unchecked = criteria.filter((criterion) => !criterion.check).map(({ id }) => id);
  if (unchecked.length > 0) {
    notes.push(
      `Still without a check: ${unchecked.join(", ")}. ` +
        "Where a command can show that one holds, give its id and that command as check.",
    );
  }
  return { criteria, notes, problems };
}

function carryOver(
  taskCriteria: readonly Criterion[],
  previous: readonly Criterion[],
): Criterion[] {
  const criteria = taskCriteria.map((criterion) => ({ ...criterion }));

  for (const earlier of previous) {
    const sameId = criteria.find(({ id }) => id === earlier.id);
    const same = sameId?.origin === earlier.origin && sameText(sameId.text, earlier.text);

    if (sameId && same) {
      if (earlier.check) sameId.check = earlier.check;
    } else if (earlier.origin === "agent") {
      // A person may have added a criterion since, which then has first claim to the id.
      const id = sameId ? nextId([...criteria, ...previous]) : earlier.id;
      criteria.push({ ...earlier, id });
    }
  }
  return criteria;
}

function nextId(criteria: readonly Criterion[]): string {
  const highest = criteria.reduce((max, { id }) => Math.max(max, Number(id.slice(1)) || 0), 0);
  return `C${highest + 1}`;
}

function sameText(known: string, given: string | undefined): boolean {
  const simplify = (text: string): string =>
    text.trim().toLowerCase().replace(/\s+/g, " ").replace(/\.$/, "");
  return given !== undefined && simplify(known) === simplify(given);
}
