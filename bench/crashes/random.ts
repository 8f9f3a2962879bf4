import { createHash } from "node:crypto";

export interface Random {
  /** From 0 up to, but not including, 1. */
  share(): number;
  pick<Item>(items: readonly Item[]): Item;
}

/** The same name always gives the same stream. */
export function randomStream(name: string): Random {
  let drawn = 0;
  const share = (): number =>
    createHash("sha256").update(`${name}/${drawn++}`).digest().readUInt32BE() / 2 ** 32;

  return {
    share,
    pick(items) {
      const item = items[Math.floor(share() * items.length)];
      if (item === undefined) throw new Error("There is nothing to pick from.");
      return item;
    },
  };
}
