import { customType, timestamp } from "drizzle-orm/pg-core";

/** PostgreSQL's text holds neither NUL nor a lone surrogate. Each becomes U+FFFD. */
export function storableText(text: string): string {
  return Buffer.from(text).toString().replaceAll("\0", "\uFFFD");
}

export const plainText = customType<{ data: string }>({
  dataType: () => "text",
  toDriver: storableText,
});

/** JSON kept as text, because jsonb reorders keys and rejects `\u0000` and lone surrogates. */
export const exactJson = customType<{ data: unknown; driverData: string }>({
  dataType: () => "text",
  toDriver: (value) => JSON.stringify(value),
  fromDriver: (text) => JSON.parse(text),
});

export const bytea = customType<{ data: Buffer }>({ dataType: () => "bytea" });

export function instant(name: string): ReturnType<typeof timestamp<string, "date">> {
  return timestamp(name, { withTimezone: true, mode: "date" });
}
