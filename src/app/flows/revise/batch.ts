/**
 * Makes the texts of the first candidates, until `most` of them or `room` characters are reached.
 * The first is always taken, and no text is made for those that are left.
 */
export function takeWithin<Candidate, Made extends { text: string }>(
  candidates: readonly Candidate[],
  make: (candidate: Candidate) => Made,
  { room, most }: { room: number; most: number },
): Map<Candidate, Made> {
  const taken = new Map<Candidate, Made>();
  let left = room;

  for (const candidate of candidates.slice(0, most)) {
    const made = make(candidate);
    left -= made.text.length;
    if (left < 0 && taken.size > 0) break;

    taken.set(candidate, made);
  }
  return taken;
}
