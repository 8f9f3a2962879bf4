import { detached } from "../../../../text/truncate.js";
import { count } from "../../../../text/words.js";

const LINES_BEFORE = 4;
const LINES_AFTER = 12;
const LAST_LINES = 20;
/** Characters for the first errors, and as many again for the last. */
const ROOM = 5000;

interface Line {
  number: number;
  text: string;
}

export interface Excerpt {
  push(text: string, isError: boolean): void;
  lastLines(): string[];
  /** The errors with their context and the output's end, with a note wherever lines are missing. */
  text(): string;
}

export function createExcerpt(): Excerpt {
  const first: Line[] = [];
  const last: Line[] = [];
  const recent: Line[] = [];
  const used = { first: 0, last: 0 };
  let total = 0;
  let keptUpTo = 0;
  let keepUntil = 0;

  function keep({ number, text }: Line): void {
    if (number <= keptUpTo) return;
    keptUpTo = number;

    const part = used.first < ROOM ? "first" : "last";
    (part === "first" ? first : last).push({ number, text: detached(text) });
    used[part] += text.length + 1;

    while (used.last > ROOM) used.last -= (last.shift()?.text.length ?? 0) + 1;
  }

  return {
    push(text, isError) {
      const line = { number: ++total, text };
      if (isError) {
        recent.slice(-LINES_BEFORE).forEach(keep);
        keepUntil = total + LINES_AFTER;
      }
      if (total <= keepUntil) keep(line);

      recent.push(line);
      if (recent.length > LAST_LINES) recent.shift();
    },

    lastLines: () => recent.map(({ text }) => text),

    text() {
      const kept = new Map([...first, ...last, ...recent].map((it) => [it.number, it.text]));
      const numbers = [...kept.keys()].sort((a, b) => a - b);

      return numbers
        .map((number, index) => {
          const missing = number - (numbers[index - 1] ?? 0) - 1;
          const gap = missing > 0 ? `[… log cut: ${count(missing, "line")} omitted …]\n` : "";
          return gap + kept.get(number);
        })
        .join("\n");
    },
  };
}
