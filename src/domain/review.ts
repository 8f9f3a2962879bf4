/** Something that a person or Forge wrote on an issue or a pull request. */
export interface Remark {
  id: string;
  /** Null for a deleted account. */
  author: string | null;
  /** Written by this App. Only then do the markers in `body` mean anything. */
  own: boolean;
  /** Written by any App, this one included. */
  bot: boolean;
  /** GitHub calls the author an owner, member or collaborator. A hint, and no proof of access. */
  insider?: boolean;
  body: string;
  url: string;
}

/** How many outsiders, from the newest back, have their access looked up. No more are shown. */
export const MOST_PEOPLE_ASKED = 25;

export function isInsider(association: string | undefined): boolean {
  return ["OWNER", "MEMBER", "COLLABORATOR"].includes(association ?? "");
}

/** No person's login can have brackets. */
export function isBotLogin(login: string): boolean {
  return login.endsWith("[bot]");
}

export interface Review extends Remark {
  state: string;
}

export interface ReviewThread {
  id: string;
  resolved: boolean;
  outdated: boolean;
  path: string;
  /** For an outdated thread, the line at the time of the comment. */
  line?: number;
  startLine?: number;
  hunk: string;
  comments: Remark[];
}

/** An HTML comment that lets Forge recognise what it has written. `key` holds no user text. */
export function marker(key: string): string {
  return `<!-- forge:${key} -->`;
}

export function hasMarker(remark: Remark, key: string): boolean {
  return remark.own && remark.body.includes(marker(key));
}
