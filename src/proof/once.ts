/**
 * Does `work`, which runs `commands` in the checkouts that `place` describes, unless work in the same
 * place has begun that runs all of them. Its result then serves. One place has one type of result.
 */
export type Once = <Result>(
  place: readonly unknown[],
  commands: readonly string[],
  work: () => Promise<Result>,
) => Promise<Result>;

interface Begun {
  place: string;
  commands: readonly string[];
  result: Promise<unknown>;
}

/** Work that throws, as stopped work does, is forgotten. */
export function createOnce(): Once {
  const begun = new Set<Begun>();

  return <Result>(
    parts: readonly unknown[],
    commands: readonly string[],
    work: () => Promise<Result>,
  ): Promise<Result> => {
    const place = JSON.stringify(parts);
    const known = [...begun].find(
      (it) => it.place === place && commands.every((command) => it.commands.includes(command)),
    );
    if (known) return known.result as Promise<Result>;

    const result = work().catch((error: unknown) => {
      begun.delete(entry);
      throw error;
    });
    const entry: Begun = { place, commands, result };
    begun.add(entry);
    return result;
  };
}
