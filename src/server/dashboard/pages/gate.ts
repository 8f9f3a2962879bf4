// The pages that stand in for the one that was asked for.
import { html } from "hono/html";
import { layout } from "./layout.js";
import { emptyState, type Html } from "./pieces.js";

export function signInPage(next: string, problem?: string): Html {
  return layout(
    { title: "Sign in" },
    html`<form class="card gate fields" method="post" action="/sign-in">
      <h1>Sign in</h1>
      ${problem && html`<p class="note bad" role="alert">${problem}</p>`}
      <input type="hidden" name="next" value="${next}">
      <label>Admin token
        <input type="password" name="token" autocomplete="current-password" required autofocus>
      </label>
      <button class="primary">Sign in</button>
      <p class="meta">It is <code>FORGE_ADMIN_TOKEN</code> in this server's settings.</p>
    </form>`,
  );
}

export function closedPage(): Html {
  return layout(
    { title: "Closed" },
    html`<div class="card gate fields">
      <h1>The dashboard is closed</h1>
      <p>Set <code>FORGE_ADMIN_TOKEN</code> to a long random value, and restart Forge. This makes one:</p>
      <pre>openssl rand -hex 32</pre>
    </div>`,
  );
}

export function problemPage(title: string, advice: string): Html {
  return layout(
    { title, section: "Runs" },
    emptyState(title, html`${advice} <a href="/">Go to the runs.</a>`),
  );
}

/** It is shown to anyone, so it has none of the dashboard's controls. */
export function unknownPage(): Html {
  return layout(
    { title: "Not found" },
    emptyState(
      "Not found",
      html`There is no page at this address. <a href="/">Go to the runs.</a>`,
    ),
  );
}
