// Says which checks a test lost, and what took their place.
import { isDeepStrictEqual } from "node:util";
import { count } from "../../text/words.js";
import type { Difference } from "./difference.js";
import { quote, type Sign } from "./finding.js";
import type { Term } from "./terms.js";
import type { Check } from "./test-file.js";

export function lostChecks({ old, current, lost: all, gained }: Difference): Sign[] {
  const lost = all.filter((check) => !gained.some((it) => onlyGainsEntries(check, it)));
  const [first] = lost;
  if (!first) return [];

  const words = new Set(first.terms.map(({ text }) => text));
  const overlap = ({ terms }: Check): number =>
    terms.filter(({ text }) => words.has(text)).length / (terms.length + words.size);
  const successor = gained
    .filter(({ form }) => form === first.form)
    .sort((one, other) => overlap(other) - overlap(one))[0];

  const where = old.name ? `In ${quote(old.name)}, the` : "The shared";
  const others = lost.slice(1).filter((check) => !onlyUses(check, first, successor, gained));
  const more =
    others.length > 0 ? `, and ${count(others.length, "other check")} changed or went` : "";
  const [was, now] = fromDifference(first.text, successor?.text ?? "");
  const what = `${where} ${first.form} ${quote(was)}`;
  const about = [...lost, ...(successor ? [successor] : [])].map(({ text }) => text).join(" ");
  const common = { path: current.path, subject: old.name, about };

  if (!successor) {
    return [
      {
        ...common,
        kind: "removed_assertion",
        line: current.line,
        message: `${what} was removed${more}.`,
      },
    ];
  }

  return [
    {
      ...common,
      kind: "changed_assertion",
      line: successor.line,
      message: `${what} became ${quote(now)}${more}.`,
      values: lost.length === 1 ? changedValue(first.terms, successor.terms) : undefined,
    },
  ];
}

/** An expected map with more keys expects more. If that is for a break, the base's test fails. */
function onlyGainsEntries(was: Check, now: Check): boolean {
  if (was.form !== "expected value" || now.form !== was.form) return false;

  const [old, current] = [entriesOf(was), entriesOf(now)];
  let kept = 0;
  for (const entry of current) if (entry === old[kept]) kept++;

  return old.length > 1 && old[0] === current[0] && kept === old.length;
}

/** What stands before the first key, and then each key with its value. */
function entriesOf({ terms }: Check): string[] {
  const entries = [""];

  for (const [at, { text }] of terms.entries()) {
    if (terms[at + 1]?.text === ":") entries.push("");
    entries[entries.length - 1] += ` ${text}`;
  }
  return entries;
}

/** Whether an assertion is the same but for the expected value, which is reported already. */
function onlyUses(check: Check, was: Check, now: Check | undefined, gained: Check[]): boolean {
  const value = now && changedValue(was.terms, now.terms);
  if (!value || was.form === "assertion" || check.form !== "assertion") return false;

  return gained.some(({ terms }) => isDeepStrictEqual(changedValue(check.terms, terms), value));
}

/** Long texts are quoted from shortly before the point where they part. */
function fromDifference(...texts: [string, string]): [string, string] {
  const [old = "", current = ""] = texts.map((text) => text.replace(/\s+/g, " "));
  let same = 0;
  while (same < old.length && old[same] === current[same]) same++;

  return same < 80 ? [old, current] : [`…${old.slice(same - 40)}`, `…${current.slice(same - 40)}`];
}

function changedValue(old: Term[], current: Term[]): Sign["values"] {
  const changed = old.flatMap((term, index) =>
    term.text === current[index]?.text ? [] : [[term, current[index]]],
  );
  const [from, to] = changed[0] ?? [];
  if (old.length !== current.length || changed.length !== 1 || !from || !to) return undefined;

  return { from: from.text.replaceAll('"', ""), to: to.text.replaceAll('"', "") };
}
