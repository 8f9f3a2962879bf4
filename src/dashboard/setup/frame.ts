import { createHash } from "node:crypto";
import { html, raw } from "hono/html";
import { ICON } from "../assets/index.js";
import { BASE_STYLES } from "../assets/styles-base.js";
import { SETUP_STYLES } from "./styles.js";

export type Markup = ReturnType<typeof html>;

const STEPS = ["App", "Model", "Start"] as const;

// In the page itself, because the server has ended by the time that the last page could ask.
const STYLE = BASE_STYLES + SETUP_STYLES;
const ICON_URL = `data:image/svg+xml,${encodeURIComponent(ICON.text)}`;

export const PAGE_HEADERS = {
  // No form-action: browsers apply it to redirects, and GitHub may send a person to their sign-on.
  "content-security-policy":
    "default-src 'none'; img-src data:; base-uri 'none'; frame-ancestors 'none'; " +
    `style-src 'sha256-${createHash("sha256").update(STYLE).digest("base64")}'`,
  "referrer-policy": "strict-origin",
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
};

export function frame(
  title: string,
  step: (typeof STEPS)[number] | undefined,
  body: Markup,
): Markup {
  const steps = STEPS.map((name) =>
    name === step ? html`<li aria-current="step">${name}</li>` : html`<li>${name}</li>`,
  );

  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · Forge set-up</title>
        <link rel="icon" href="${ICON_URL}" />
        ${raw(`<style>${STYLE}</style>`)}
      </head>
      <body>
        <header class="top">
          <span class="brand"><img src="${ICON_URL}" alt="" width="24" height="24" />Forge</span>
          ${step && html`<ol class="stages" aria-label="Steps">${steps}</ol>`}
        </header>
        <main>
          <h1>${title}</h1>
          ${body}
        </main>
      </body>
    </html>`;
}

export function alert(problem: string | undefined): Markup | undefined {
  return problem ? html`<p class="note bad" role="alert">${problem}</p>` : undefined;
}

interface Field {
  name: string;
  label: string;
  value: string;
  hint: string;
  placeholder?: string;
  type?: "text" | "password";
  required?: boolean;
}

export function field({ name, label, value, hint, placeholder, type, required }: Field): Markup {
  return html`<div class="field">
    <label for="${name}">${label}</label>
    <input id="${name}" name="${name}" type="${type ?? "text"}" value="${value}"
      placeholder="${placeholder}" aria-describedby="${name}-hint" ${required && "required"}
      autocomplete="off" autocapitalize="off" spellcheck="false" />
    <small id="${name}-hint">${hint}</small>
  </div>`;
}
