/** What belongs to one page. */
export const PAGE_STYLES = `
.run {
  position: relative; display: grid; grid-template-columns: 7.5rem 1fr auto 5.5rem;
  align-items: center; gap: 0.25rem 1rem; padding: 0.7rem 1.15rem;
}
.run:hover, .run:focus-within, summary.entry:hover { background: var(--page); }
.run .badge { justify-self: start; }
.run a { color: var(--text); font-weight: 600; text-decoration: none; }
.run a::after { content: ""; position: absolute; inset: 0; }
.run time { color: var(--muted); font-size: 0.85rem; text-align: right; }

.crumbs + * { margin-top: 0.25rem; }
.heading { display: grid; grid-template-columns: 1fr auto; align-items: center; gap: 0.25rem 1rem; }
.heading .actions { grid-area: 1 / 2 / 3; }
.byline { display: flex; flex-wrap: wrap; align-items: center; gap: 0.4rem 0.75rem; margin-top: 0.5rem; }
.columns { display: grid; grid-template-columns: 3fr 2fr; gap: 1rem; }
.columns section + section { margin-top: 1rem; }
.items > li { padding: 0.55rem 0; border-top: 1px solid var(--line); }
.items > li:last-child { padding-bottom: 0; }
.items li p, .items li pre { margin-top: 0.3rem; }
.bullets { padding-left: 1.2rem; list-style: disc; }
.line { display: flex; align-items: baseline; gap: 0.6rem; }
.line > :first-child { flex: 1; }
.line > :not(:first-child) { flex: none; }

summary.line, summary.entry { list-style: none; }
summary::-webkit-details-marker { display: none; }
summary.line::before, .entry::before { content: ""; flex: none; width: 0.4rem; height: 0.4rem; }
summary.line::before, summary.entry::before {
  border: solid var(--muted); border-width: 0 1.5px 1.5px 0; transform: translateY(-1px) rotate(-45deg);
}
[open] > summary.line::before, [open] > summary.entry::before { transform: translateY(-2px) rotate(45deg); }

.entry {
  display: grid; grid-template-columns: auto auto minmax(0, 1fr) 4rem 5rem; align-items: center;
  gap: 0.75rem; padding: 0.45rem 1rem; outline-offset: -2px;
  font-size: 0.9rem; font-variant-numeric: tabular-nums; white-space: nowrap;
}
.entry .what { overflow: hidden; text-overflow: ellipsis; }
.entry .gist { margin-left: 0.35rem; color: var(--muted); }
.cost, .took { text-align: right; }
.model .what b { color: var(--busy); }
.tool .what { padding-left: 0.85rem; border-left: 2px solid var(--line); }
.tool .what b { font: 600 0.82rem var(--mono); }
.inside { padding: 0 1rem 0.9rem 2.15rem; }
.inside h3 { margin: 0.5rem 0 0.2rem; }

.file { overflow: hidden; }
.file summary { padding: 0.6rem 1rem; outline-offset: -2px; font-size: 0.85rem; }
.file summary code { background: none; font-weight: 600; }
.file pre { padding: 0; border-top: 1px solid var(--line); border-radius: 0; background: none; tab-size: 4; }
.file pre span { display: block; padding: 0 1rem 0 calc(1rem + 1ch); text-indent: -1ch; }
.added { background: color-mix(in srgb, var(--good) 14%, transparent); }
.removed { background: color-mix(in srgb, var(--bad) 13%, transparent); }
.hunk { background: var(--sunk); color: var(--muted); line-height: 2; }

.lesson { display: flex; align-items: start; gap: 0.75rem 1.5rem; padding: 0.9rem 1.15rem; }
.lesson:target { box-shadow: 3px 0 var(--accent) inset; }
.lesson .what { flex: 1; }
.lesson p + p { margin-top: 0.3rem; }
.counts { display: flex; flex-wrap: wrap; gap: 0 1rem; }
.counts b:not(.warn) { color: var(--text); }

.charts { display: grid; grid-template-columns: repeat(6, 1fr); align-items: start; gap: 1rem; }
.chart { grid-column: span 2; }
.chart:nth-child(-n + 2) { grid-column: span 3; }
.card.chart > h2 + p { margin-top: 0; }
.chart svg { display: block; width: 100%; }
.chart line { stroke: var(--line); }
.chart text { fill: var(--muted); font-size: 11px; }
.chart rect { fill: var(--tone); stroke: var(--card); }
.chart rect.plain { opacity: 0.5; }
.key { margin-right: 0.6rem; white-space: nowrap; }
.key::before {
  content: ""; display: inline-block; width: 0.6rem; height: 0.6rem; margin-right: 0.3rem;
  border-radius: 2px; background: var(--tone);
}
.key.plain::before { opacity: 0.5; }
table { width: 100%; margin-top: 0.5rem; border-collapse: collapse; font-size: 0.85rem; }
th, td { padding: 0.2rem 0; border-top: 1px solid var(--line); text-align: right; }
th:first-child { text-align: left; }
tbody th { font-weight: 400; }

@media (min-width: 56.01rem) {
  .chart:nth-child(-n + 2) text { font-size: 8px; }
}
@media (max-width: 56rem) {
  .columns { grid-template-columns: 1fr; }
  .charts { grid-template-columns: repeat(auto-fill, minmax(17rem, 1fr)); }
  .chart, .chart:nth-child(-n + 2) { grid-column: auto; }
}
@media (max-width: 44rem) {
  .run { grid-template-columns: auto 1fr auto; gap: 0.35rem 0.6rem; padding: 0.75rem 0.9rem; }
  .run .what { grid-area: 2 / 1 / 3 / -1; }
  .heading h1 { grid-column: 1 / -1; }
  .heading .actions { grid-area: 1 / 2; }
  .lesson { flex-direction: column; }
  .entry { grid-template-columns: auto minmax(0, 1fr) auto auto; gap: 0.5rem; padding: 0.55rem 0.75rem; }
  .entry time { display: none; }
  .entry .gist { display: block; margin: 0; overflow: hidden; text-overflow: ellipsis; }
  .inside { padding-inline: 0.75rem; }
}
`;
