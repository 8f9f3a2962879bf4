// What several pages show. The `html` tag escapes every string that is put into it.
import { html } from "hono/html";
import { keepEnds, stripAnsi } from "../../../text/truncate.js";
import { ago, type Badge } from "../views/run-words.js";

export type Html = ReturnType<typeof html>;
type Query = Record<string, string | undefined>;

const BLOCK_ROOM = 4000;

export function badge({ label, tone }: Badge): Html {
  return html`<span class="badge ${tone}">${label}</span>`;
}

export function when(instant: Date): Html {
  const exact = instant.toISOString();
  return html`<time datetime="${exact}" title="${exact}">${ago(instant)}</time>`;
}

/** Only a web address becomes a link. */
export function outsideLink(url: string | undefined, text: string): Html {
  return url && /^https?:\/\//i.test(url) ? html`<a href="${url}">${text}</a>` : html`${text}`;
}

export function address(path: string, query: Query): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value) search.set(name, value);

  return search.size > 0 ? `${path}?${search}` : path;
}

export function textBlock(text: string): Html {
  return html`<pre>${keepEnds(stripAnsi(text), BLOCK_ROOM)}</pre>`;
}

export function emptyState(title: string, advice: Html | string): Html {
  return html`<div class="card empty"><h2>${title}</h2><p>${advice}</p></div>`;
}

export function figures(items: readonly [label: string, value: string][]): Html {
  return html`<dl class="figures">
    ${items.map(([label, value]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`)}
  </dl>`;
}

export function priceAdvice(): Html {
  return html`<p class="meta">Costs leave out replies whose price Forge does not know. To price the
    next ones, set <code>FORGE_MODEL_PRICE_INPUT</code> and <code>FORGE_MODEL_PRICE_OUTPUT</code>,
    in dollars per million tokens.</p>`;
}

export interface Tab {
  label: string;
  href: string;
  current: boolean;
  count?: number;
}

export function tabs(name: string, items: readonly Tab[]): Html {
  const links = items.map(
    ({ label, href, current, count }) =>
      html`<a href="${href}" aria-current="${String(current)}">${label}${!!count && html` <b>${count}</b>`}</a>`,
  );
  return html`<nav class="tabs" aria-label="${name}">${links}</nav>`;
}

interface Picker {
  path: string;
  names: readonly string[];
  chosen: string | undefined;
  offersAll: boolean;
  /** The rest of the page's query, which a choice keeps. */
  kept?: Query;
}

export function repositoryPicker({ path, names, chosen, offersAll, kept = {} }: Picker): Html {
  const hidden = Object.entries(kept).map(
    ([name, value]) => value && html`<input type="hidden" name="${name}" value="${value}">`,
  );
  const options = [...new Set([...names, chosen ?? []].flat())]
    .sort()
    .map((name) => html`<option ${name === chosen && "selected"}>${name}</option>`);

  // Or the browser would put the last choice back after Back, over another repository's data.
  return html`<form class="picker" action="${path}" autocomplete="off">
    ${hidden}
    <select name="repository" aria-label="Repository">
      ${offersAll && html`<option value="">All repositories</option>`}${options}
    </select>
    <button>Show</button>
  </form>`;
}
