import { z } from "zod";
import { choice, list } from "./repository-values.js";

export const SERVICE_NAMES = ["postgres", "redis"] as const;

export type ServiceName = (typeof SERVICE_NAMES)[number];

/** `services` in forge.yml. */
export function services(): z.ZodType<ServiceName[]> {
  const names = z.array(choice(SERVICE_NAMES, { postgresql: "postgres", valkey: "redis" }));
  return list("the name of a service")
    .transform((it): unknown => it)
    .pipe(names);
}
