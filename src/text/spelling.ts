import editDistance from "damerau-levenshtein";

/** The known word that was probably meant, if one is near enough. */
export function closestWord(typed: string, known: readonly string[]): string | undefined {
  const word = typed.toLowerCase();

  return known
    .filter((candidate) => Math.abs(candidate.length - word.length) <= allowedEdits(candidate))
    .map((candidate) => ({ candidate, edits: editDistance(word, candidate.toLowerCase()).steps }))
    .filter(({ candidate, edits }) => edits <= allowedEdits(candidate))
    .sort((a, b) => a.edits - b.edits)[0]?.candidate;
}

function allowedEdits(word: string): number {
  return Math.ceil(word.length / 4);
}

/** Whether it is a slip of the fingers, and not just a word nearby: one edit, or the same letters. */
export function isSlipOf(typed: string, meant: string): boolean {
  const word = typed.toLowerCase();
  const hasItsLetters =
    word.length <= meant.length &&
    word[0] === meant[0] &&
    [...word].every((it) => meant.includes(it));

  return word.length > 2 && (hasItsLetters || editDistance(word, meant).steps <= 1);
}
