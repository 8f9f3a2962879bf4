/** Something that a person or Forge wrote on an issue or a pull request. */
export interface Remark {
  id: string;
  /** Null for a deleted account. */
  author: string | null;
  /** Written by this App. Only then do the markers in `body` mean anything. */
  own: boolean;
  /** Written by any App, this one included. */
  bot: boolean;
  body: string;
  url: string;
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
