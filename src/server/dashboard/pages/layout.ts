import { html } from "hono/html";
import { ICON, SCRIPT, STYLESHEET } from "../assets/index.js";
import type { Html } from "./pieces.js";

const SECTIONS = [
  { name: "Runs", path: "/" },
  { name: "Memory", path: "/memory" },
  { name: "Results", path: "/results" },
] as const;

interface Frame {
  title: string;
  /** Absent when nobody is signed in. */
  section?: (typeof SECTIONS)[number]["name"];
  /** The script keeps such a page up to date. */
  live?: boolean;
}

export function layout({ title, section, live }: Frame, content: Html): Html {
  return html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · Forge</title>
  <link rel="icon" href="${ICON.path}">
  <link rel="stylesheet" href="${STYLESHEET.path}">
  <script type="module" src="${SCRIPT.path}"></script>
</head>
<body>
  <a class="skip" href="#main">Skip to content</a>
  <header class="top">
    <a class="brand" href="/"><img src="${ICON.path}" alt="" width="24" height="24"><span>Forge</span></a>
    ${section && navigation(section)}
  </header>
  <p id="offline" class="note warn" role="status" hidden>Forge does not answer, so this page may be out of date.</p>
  <main id="main" tabindex="-1" ${live && "data-live"}>${content}</main>
</body>
</html>`;
}

function navigation(current: Frame["section"]): Html {
  const links = SECTIONS.map(
    ({ name, path }) =>
      html`<a href="${path}" aria-current="${name === current ? "page" : "false"}">${name}</a>`,
  );

  return html`<nav aria-label="Sections">${links}</nav>
    <form method="post" action="/sign-out"><button class="quiet">Sign out</button></form>`;
}
