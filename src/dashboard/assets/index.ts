import { createHash } from "node:crypto";
import { LIVE_SCRIPT } from "./live.js";
import { BASE_STYLES } from "./styles-base.js";
import { PAGE_STYLES } from "./styles-pages.js";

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

const ANVIL = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">
<rect width="24" height="24" rx="6" fill="#c2410c"/>
<path fill="#fff" d="M3.5 7H20v2.5c-3 .4-4.5 1.3-4.5 3s1 2.4 2.5 3V18H8v-2.5c1.5-.6 2.5-1.3 2.5-2.6 0-.9-.5-1.5-1.5-1.7C6 10.7 4 9.3 3.5 7z"/>
</svg>`;

export const STYLESHEET = asset("css", "text/css", BASE_STYLES + PAGE_STYLES);
export const SCRIPT = asset("js", "text/javascript", LIVE_SCRIPT);
export const ICON = asset("svg", "image/svg+xml", ANVIL);
