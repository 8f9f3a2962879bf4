// A bar chart as SVG, with the same figures as a table.
import { html } from "hono/html";
import type { Html } from "./pieces.js";

export interface Chart {
  title: string;
  about: string;
  /** One for each period. */
  labels: string[];
  /** Stacked in this order. Null where a period has no such figure. */
  series: { name: string; colour: string; values: (number | null)[] }[];
  format(value: number): string;
  /** The least step of the axis: 1 for things that are counted. */
  unit: number;
}

const WIDTH = 360;
const HEIGHT = 170;
const PLOT = { left: 46, top: 10, right: 352, bottom: 146 };
const LABEL_EVERY = 3;

export function chart(data: Chart): Html {
  const { title, about, series } = data;
  const legend = series.map(({ name, colour }) => html`<span class="key ${colour}">${name}</span>`);

  return html`<section class="card padded chart">
    <h2>${title}</h2>
    <p class="meta">${series.length > 1 && legend} ${about}</p>
    ${
      series.some(({ values }) => values.some(Boolean))
        ? html`${drawing(data)}<details><summary class="meta">As a table</summary>${table(data)}</details>`
        : html`<p class="meta none">None in this period.</p>`
    }
  </section>`;
}

function drawing({ title, labels, series, format, unit }: Chart): Html {
  const heightOf = (at: number, layers: number): number =>
    series.slice(0, layers).reduce((total, { values }) => total + (values[at] ?? 0), 0);
  const step = roundStep(Math.max(...labels.map((_, at) => heightOf(at, series.length))) / 2, unit);

  const slot = (PLOT.right - PLOT.left) / labels.length;
  const x = (place: number): string => (PLOT.left + place * slot).toFixed(1);
  const scaled = (value: number): number => (value / (2 * step)) * (PLOT.bottom - PLOT.top);
  const y = (value: number): string => (PLOT.bottom - scaled(value)).toFixed(1);

  const grid = [0, step, 2 * step].map(
    (value) => html`<line x1="${PLOT.left}" x2="${PLOT.right}" y1="${y(value)}" y2="${y(value)}"/>
      <text x="${PLOT.left - 6}" y="${y(value)}" dy="4" text-anchor="end">${format(value)}</text>`,
  );
  const ticks = labels.map(
    (label, at) =>
      (labels.length - 1 - at) % LABEL_EVERY === 0 &&
      html`<text x="${x(at + 0.5)}" y="${HEIGHT - 6}" text-anchor="middle">${label}</text>`,
  );
  const bars = series.map(({ name, colour, values }, layer) =>
    values.map(
      (value, at) =>
        !!value &&
        html`<rect class="${colour}" x="${x(at + 0.15)}" y="${y(heightOf(at, layer + 1))}"
          width="${(slot * 0.7).toFixed(1)}" height="${scaled(value).toFixed(1)}" rx="2"
          ><title>${labels[at]}, ${name}: ${format(value)}</title></rect>`,
    ),
  );

  return html`<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img"
    aria-label="${title}. The table below has the figures.">${grid}${ticks}${bars}</svg>`;
}

/** The least round number that is at least `wanted`. */
function roundStep(wanted: number, unit: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(wanted, unit)));
  return power * ([1, 2, 3, 4, 5, 6, 8].find((times) => times * power >= wanted) ?? 10);
}

function table({ labels, series, format }: Chart): Html {
  const cell = (value: number | null = null): Html =>
    html`<td>${value === null ? "–" : format(value)}</td>`;
  const rows = labels.map(
    (label, at) =>
      html`<tr><th scope="row">${label}</th>${series.map(({ values }) => cell(values[at]))}</tr>`,
  );

  return html`<table>
    <thead><tr><th scope="col">From</th>${series.map(({ name }) => html`<th scope="col">${name}</th>`)}</tr></thead>
    <tbody>${rows}</tbody>
  </table>`;
}
