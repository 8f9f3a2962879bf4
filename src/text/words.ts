/** "1 file", "2 files". */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount.toLocaleString("en-US")} ${amount === 1 ? singular : plural}`;
}

/** "a, b, c and 4 more". */
export function listSome(items: readonly string[], most = 20): string {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

export function duration(milliseconds: number): string {
  const seconds = milliseconds / 1000;
  if (seconds < 10) return `${seconds.toFixed(1)} s`;

  const whole = Math.round(seconds);
  return whole < 60 ? `${whole} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

export function shortSha(sha: string): string {
  return sha.slice(0, 7);
}

export function firstLine(text: string): string {
  return text.trim().split("\n", 1)[0] ?? "";
}

type Part = string | false | undefined;

export function lines(...parts: Part[]): string {
  return parts.filter(Boolean).join("\n");
}

export function paragraphs(...parts: Part[]): string {
  return parts.filter(Boolean).join("\n\n");
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}

/** A heading with its list, or nothing when the list is empty. */
export function titledList(title: string, items: readonly string[]): string {
  return items.length === 0 ? "" : `${title}\n${bullets(items)}`;
}

/** Markdown's inline code, which its content cannot close. */
export function codeSpan(content: string): string {
  const ticks = "`".repeat(longestBackticks(content) + 1);
  const padding = /^[` ]|[` ]$/.test(content) && content.trim() ? " " : "";

  return ticks + padding + content + padding + ticks;
}

export function longestBackticks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
