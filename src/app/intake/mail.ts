// GitHub turns a reply by mail into a comment, with the signature and the mail that it answers.

const FENCE = /^ {0,3}(?:```|~~~)/;
const QUOTE = /^ {0,3}>/;

/** Each is tried on a line and the two after it. */
const TRAILERS = [
  /^-- ?\n/,
  /^_{20,}\s*\n/,
  /^-{2,} ?(?:Original|Forwarded|Reply above|Ursprüngliche|Message d'origine|Mensaje original)/i,
  /^\*{0,2}(?:From|Von|De|Van|Da) ?:.*\n\*{0,2}(?:Sent|Date|To|Gesendet|Datum|Envoyé|Enviado|Verzonden) ?:/,
  /^(?:Sent (?:from|with|via) (?:my|Mail|Outlook|Yahoo|Gmail|Proton)|Get Outlook for|Von meinem \S+ gesendet|Envoyé de mon|Enviado desde mi)\b/,
  // "On DATE, NAME <ADDRESS> wrote:", which may be wrapped. GitHub masks the address.
  /^On [^\n]*\d[^\n]*(?:\n[^\n]*)?\bwrote:\s*\n/,
  /^(?=[^\n]*\d{4})[^\n]*(?:\*{3}@\*{3}\.\*{3}|<[^\s<>@]+@[^\s<>@]+>)[^\n]*(?:\n[^\n]*)?[:：]\s*\n/,
];
const LONGEST_TRAILER_LINE = 300;

const SIGN_OFF =
  /^(?:(?:many )?thanks|thank you|thx|cheers|best|(?:(?:best|kind|warm) )?(?:regards|wishes)|sincerely|br)(?:[,.!]?|, \p{L}+(?: \p{L}+)?)$|^(?:--?|[–—~]) ?\p{Lu}\p{L}*(?: \p{Lu}\p{L}*)?$/iu;

/** The comment up to its signature or the mail that it answers, whose words are not its author's. */
export function withoutMailTrailer(comment: string): string {
  const rows = comment.split(/\r\n?|\n/);
  let fenced = false;

  for (const [at, row] of rows.entries()) {
    if (FENCE.test(row)) fenced = !fenced;
    if (fenced || row === "" || row.length > LONGEST_TRAILER_LINE) continue;

    const ahead = rows.slice(at, at + 3).map((it) => it.slice(0, LONGEST_TRAILER_LINE));
    const text = `${ahead.join("\n")}\n`;
    if (TRAILERS.some((trailer) => trailer.test(text))) return rows.slice(0, at).join("\n");
  }
  return comment;
}

/** The first thing that a text says, without the quotes or the greeting that follow it. */
export function firstStatement(text: string): string {
  const kept: string[] = [];

  for (const row of text.split("\n").map((it) => it.trim())) {
    const last = kept.at(-1);
    if (QUOTE.test(row) || (last !== undefined && SIGN_OFF.test(row))) break;

    // After a colon, the statement is still to come.
    if (row === "" && last !== undefined && !last.endsWith(":")) break;
    if (row !== "") kept.push(row);
  }
  return kept.join("\n");
}
