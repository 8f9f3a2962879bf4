import { messageOf } from "../../domain/errors.js";

/** What a check found. Unless all is well, the message also says what to do. */
export interface Diagnosis {
  status: "ok" | "warn" | "fail" | "skip";
  message: string;
  /** The telling part of what a failed command printed. */
  output?: string;
}

export interface Check extends Diagnosis {
  name: string;
}

/** `show` says how a slow check is getting on. */
type Look = (show: (progress: string) => void) => Diagnosis | Promise<Diagnosis>;

/** Runs and reports one check. Whatever `look` throws is that check's failure, and ends no other. */
export type Examine = (name: string, look: Look) => Promise<void>;

export const ok = (message: string): Diagnosis => ({ status: "ok", message });
export const warn = (message: string): Diagnosis => ({ status: "warn", message });
export const fail = (message: string): Diagnosis => ({ status: "fail", message });
export const skip = (message: string): Diagnosis => ({ status: "skip", message });

export async function attempt(look: () => Diagnosis | Promise<Diagnosis>): Promise<Diagnosis> {
  try {
    return await look();
  } catch (error) {
    return fail(messageOf(error));
  }
}

/** A check that makes something for later checks. Undefined if it could not. */
export async function obtain<Value>(
  examine: Examine,
  name: string,
  make: () => Value | Promise<Value>,
  judge: (value: Value) => Diagnosis,
): Promise<Value | undefined> {
  let made: Value | undefined;

  await examine(name, async () => {
    made = await make();
    return judge(made);
  });
  return made;
}
