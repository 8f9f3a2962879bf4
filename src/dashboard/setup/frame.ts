import { createHash } from "node:crypto";
import { html, raw } from "hono/html";

export type Markup = ReturnType<typeof html>;

const STEPS = ["App", "Model", "Start"] as const;

// In the page itself, because the server has ended by the time that the last page could ask.
const STYLE = `
body { font: 16px/1.5 system-ui; }
`;

export const PAGE_HEADERS = {
  // No form-action: browsers apply it to redirects, and GitHub may send a person to their sign-on.
  "content-security-policy":
    "default-src 'none'; base-uri 'none'; frame-ancestors 'none'; " +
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
        ${raw(`<style>${STYLE}</style>`)}
      </head>
      <body>
        <main class="setup">
          <div class="setup-top">
            <strong>Forge set-up</strong>
            ${step && html`<ol aria-label="Steps">${steps}</ol>`}
          </div>
          <h1>${title}</h1>
          ${body}
        </main>
      </body>
    </html>`;
}

export function alert(problem: string | undefined): Markup | undefined {
  return problem ? html`<p class="setup-problem" role="alert">${problem}</p>` : undefined;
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
  return html`<div class="setup-field">
    <label for="${name}">${label}</label>
    <input id="${name}" name="${name}" type="${type ?? "text"}" value="${value}"
      placeholder="${placeholder}" aria-describedby="${name}-hint" ${required && "required"}
      autocomplete="off" autocapitalize="off" spellcheck="false" />
    <small id="${name}-hint">${hint}</small>
  </div>`;
}
