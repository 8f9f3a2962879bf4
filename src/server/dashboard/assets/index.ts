import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

interface Asset {
  path: string;
  type: string;
  text: string;
}

/** The path changes with the content, so a browser may keep it for ever. */
function asset(extension: string, type: string, text: string): Asset {
  const hash = createHash("sha256").update(text).digest("hex").slice(0, 12);
  return { path: `/assets/${hash}.${extension}`, type: `${type}; charset=utf-8`, text };
}

/** Files of the package's assets/ folder, one after the other. */
export function readAssets(...names: string[]): string {
  return names
    .map((name) => readFileSync(new URL(`../../../../assets/${name}`, import.meta.url), "utf8"))
    .join("\n");
}

export const STYLESHEET = asset("css", "text/css", readAssets("base.css", "pages.css"));
export const SCRIPT = asset("js", "text/javascript", readAssets("live.js"));
export const ICON = asset("svg", "image/svg+xml", readAssets("icon.svg"));
