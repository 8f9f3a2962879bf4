import { createHash } from "node:crypto";
import { html, raw } from "hono/html";
import { ICON, readAssets } from "../dashboard/assets/index.js";

export type Markup = ReturnType<typeof html>;

const STEPS = ["App", "Model", "Start"] as const;

// In the page itself, because the server has ended by the time that the last page could ask.
const STYLE = readAssets("base.css", "setup.css");
const ICON_URL = `data:image/svg+xml,${encodeURIComponent(ICON.text)}`;

// A browser cannot go back to the answer to a POST. This gives it an address to go back to.
const SCRIPT = 'history.replaceState(null, "", document.body.dataset.address)';

export const PAGE_HEADERS = {
  // No form-action: browsers apply it to redirects, and GitHub may send a person to their sign-on.
  "content-security-policy":
    "default-src 'none'; img-src data:; base-uri 'none'; frame-ancestors 'none'; " +
    `style-src '${hashOf(STYLE)}'; script-src '${hashOf(SCRIPT)}'`,
  "referrer-policy": "strict-origin",
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
};

function hashOf(text: string): string {
  return `sha256-${createHash("sha256").update(text).digest("base64")}`;
}

/** `address`: where a GET shows this page again. */
export function frame(
  title: string,
  step: (typeof STEPS)[number] | undefined,
  body: Markup,
  address?: string,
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
      <body data-address="${address}">
        <header class="top">
          <span class="brand"><img src="${ICON_URL}" alt="" width="24" height="24" />Forge</span>
          ${step && html`<ol class="stages" aria-label="Steps">${steps}</ol>`}
        </header>
        <main>
          <h1>${title}</h1>
          ${body}
        </main>
        ${address && raw(`<script>${SCRIPT}</script>`)}
      </body>
    </html>`;
}

export function alert(problem: string | undefined): Markup | undefined {
  return problem ? html`<p class="note bad" role="alert">${problem}</p>` : undefined;
}

/** Returns the maker of the group's buttons. */
export function radios(
  name: string,
  chosen: string,
): (value: string, label: string, hint: string) => Markup {
  return (value, label, hint) => html`<label class="choice">
    <input type="radio" name="${name}" value="${value}" required ${chosen === value && "checked"} />
    <span>${label} <small>${hint}</small></span>
  </label>`;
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
