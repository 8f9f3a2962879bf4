// A session is a signed expiry time and id. Any process with the token can check one, and a new
// token voids them all. Only those that were ended early are stored.
import { createHmac, randomUUID } from "node:crypto";
import type { Db } from "../../store/database/db.js";
import { endSession, hasSessionEnded } from "../../store/queries/ended-sessions.js";
import { sameSecret } from "./auth.js";

export const SESSION_SECONDS = 7 * 24 * 60 * 60;

export function newSession(adminToken: string): string {
  return signed(Date.now() + SESSION_SECONDS * 1000, randomUUID(), adminToken);
}

export async function isSession(db: Db, cookie: string, adminToken: string): Promise<boolean> {
  const session = read(cookie, adminToken);
  return !!session && !(await hasSessionEnded(db, session.id));
}

export async function signOut(db: Db, cookie: string, adminToken: string): Promise<void> {
  const session = read(cookie, adminToken);
  if (session) await endSession(db, session.id, new Date(session.expiry));
}

function read(cookie: string, adminToken: string): { id: string; expiry: number } | undefined {
  const [until, id = ""] = cookie.split(".");
  const expiry = Number(until);

  const valid = expiry > Date.now() && sameSecret(cookie, signed(expiry, id, adminToken));
  return valid ? { id, expiry } : undefined;
}

function signed(expiry: number, id: string, adminToken: string): string {
  const signature = createHmac("sha256", adminToken).update(`session ${id} until ${expiry}`);
  return `${expiry}.${id}.${signature.digest("base64url")}`;
}
