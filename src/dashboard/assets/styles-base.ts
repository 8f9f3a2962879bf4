/** Colours, type, and the parts that every page has. */
export const BASE_STYLES = `
:root {
  color-scheme: light dark;
  --page: #f7f6f4; --card: #fff; --sunk: #f2f0ed; --line: #e2dfda;
  --text: #1f1d1a; --muted: #67625b; --accent: #b93d0b; --on-accent: #fff;
  --good: #17733a; --bad: #bd2430; --warn: #875800; --busy: #1a5fc4;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #141312; --card: #1d1c1a; --sunk: #282624; --line: #35322f;
    --text: #ece9e4; --muted: #a59f96; --accent: #fb9660; --on-accent: #231106;
    --good: #5fcb83; --bad: #ff8b8b; --warn: #e6b450; --busy: #7db3ff;
  }
}

* { box-sizing: border-box; margin: 0; }
body {
  background: var(--page); color: var(--text); overflow-wrap: anywhere;
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", sans-serif;
}
main { max-width: 72rem; margin: 0 auto; padding: 1.75rem 1.25rem 4rem; }
main > * + *, .view > * + * { margin-top: 1rem; }
h1 { font-size: 1.5rem; line-height: 1.25; letter-spacing: -0.01em; }
h2 { font-size: 1rem; }
h3 { font-size: 0.8rem; color: var(--muted); }
ol, ul { padding: 0; list-style: none; }
a { color: var(--accent); text-underline-offset: 0.15em; }
code, pre { font: 0.8rem/1.55 var(--mono); }
code { padding: 0.1em 0.35em; border-radius: 4px; background: var(--sunk); color: var(--text); }
pre { padding: 0.6rem 0.75rem; border-radius: 6px; background: var(--sunk); white-space: pre-wrap; }
summary { cursor: pointer; }
:focus-visible { outline: 2px solid var(--busy); outline-offset: 2px; }
main:focus-visible { outline: none; }

.good { --tone: var(--good); }
.bad { --tone: var(--bad); }
.warn { --tone: var(--warn); }
.busy { --tone: var(--busy); }
.plain { --tone: var(--muted); }
.accent { --tone: var(--accent); }
b.good, b.bad, b.warn { color: var(--tone); }
.meta { color: var(--muted); font-size: 0.85rem; }
.prose { white-space: pre-wrap; }
.unbroken, .empty code { display: inline-block; }
.id { margin-right: 0.25rem; color: var(--muted); font: 600 0.8rem var(--mono); }

.skip { position: absolute; top: -4rem; left: 1rem; padding: 0.5rem 1rem; background: var(--card); }
.skip:focus { top: 0.5rem; }
.top {
  display: flex; align-items: center; gap: 1.5rem; height: 3.25rem; white-space: nowrap;
  padding: 0 max(1.25rem, 50% - 34.75rem);
  border-bottom: 1px solid var(--line); background: var(--card);
}
.top a { display: flex; align-items: center; text-decoration: none; }
.brand { gap: 0.5rem; color: var(--text); font-weight: 700; }
.top nav { display: flex; flex: 1; align-self: stretch; }
.top nav a { padding: 0 0.75rem; color: var(--muted); outline-offset: -4px; }
.top nav a:hover { color: var(--text); }
.top nav [aria-current="page"] { color: var(--text); box-shadow: 0 -2px var(--accent) inset; }

button, .button, .as-button a, input, select, textarea {
  min-height: 2.25rem; padding: 0.35rem 0.8rem; border: 1px solid var(--line); border-radius: 7px;
  background: var(--card); color: var(--text); font: inherit; font-size: 0.9rem;
}
button, .button, .as-button a {
  display: inline-flex; align-items: center; justify-content: center;
  white-space: nowrap; text-decoration: none; cursor: pointer;
}
button:hover, a.button:hover, .as-button a:hover { border-color: var(--muted); }
.primary { border-color: var(--accent); background: var(--accent); color: var(--on-accent); font-weight: 600; }
.danger { color: var(--bad); font-weight: 600; }
.quiet { padding-inline: 0.25rem; border-color: transparent; background: none; color: var(--muted); }
.off { opacity: 0.45; cursor: default; }
.actions { display: flex; flex: none; gap: 0.5rem; }
.fields { display: grid; gap: 1rem; max-width: 42rem; }
.fields label { display: grid; gap: 0.3rem; font-size: 0.9rem; }
.fields :is(input, select, textarea) { border-color: var(--muted); font-size: 1rem; resize: vertical; }
.fields .choice { display: flex; align-items: center; gap: 0.6rem; }
.choice input { min-height: 0; accent-color: var(--accent); }

.card { border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.padded { padding: 1rem 1.15rem; }
.padded:not(.fields) > * + * { margin-top: 0.6rem; }
.gate { max-width: 25rem; margin: 10vh auto 0; padding: 1.75rem; }
.empty { padding: 3.5rem 1.5rem; text-align: center; }
.empty p { max-width: 30rem; margin: 0.4rem auto 0; color: var(--muted); }
.rows { overflow: hidden; }
.rows > li + li { border-top: 1px solid var(--line); }

.badge {
  padding: 0.1rem 0.55rem; border-radius: 1rem; white-space: nowrap;
  background: color-mix(in srgb, var(--tone) 11%, transparent); color: var(--tone);
  font-size: 0.78rem; font-weight: 600;
}
.badge.busy::before {
  content: ""; display: inline-block; width: 0.45rem; height: 0.45rem; margin: 0 0.35rem 0.05rem 0;
  border-radius: 50%; background: currentColor;
}
@media (prefers-reduced-motion: no-preference) {
  .badge.busy::before { animation: pulse 0.9s infinite alternate; }
}
@keyframes pulse { to { opacity: 0.25; } }

.note {
  padding: 0.65rem 1rem; border-left: 3px solid var(--tone, var(--busy)); border-radius: 6px;
  background: color-mix(in srgb, var(--tone, var(--busy)) 9%, var(--card));
}
.note > * + pre, .note > p + *, .notes > * + * { margin-top: 0.5rem; }
.notes:empty { margin: 0; }
#offline { position: sticky; top: 0; border-radius: 0; text-align: center; }

.toolbar { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 0.75rem; }
.tabs { display: flex; flex-wrap: wrap; padding: 3px; border-radius: 9px; background: var(--sunk); }
.tabs a {
  padding: 0.3rem 0.8rem; border-radius: 6px; color: var(--muted);
  font-size: 0.9rem; white-space: nowrap; text-align: center; text-decoration: none;
}
.tabs a:hover { color: var(--text); }
.tabs [aria-current="true"] { background: var(--card); color: var(--text); box-shadow: 0 0 0 1px var(--line); }
.tabs b { font-size: 0.8rem; }
.picker { display: flex; gap: 0.5rem; }
.picker select { min-width: 0; max-width: 20rem; }
.pager { display: flex; align-items: center; justify-content: center; gap: 0.4rem; white-space: nowrap; }
.figures { display: grid; grid-template-columns: repeat(4, 1fr); gap: 1px; overflow: hidden; background: var(--line); }
.figures div { padding: 0.7rem 1.15rem; background: var(--card); }
.figures dt { color: var(--muted); font-size: 0.8rem; }
.figures dd { font-size: 1.2rem; font-weight: 600; font-variant-numeric: tabular-nums; }

@media (max-width: 44rem) {
  main { padding: 1.25rem 0.75rem 3rem; }
  h1 { font-size: 1.25rem; }
  .top { gap: 0.5rem; padding: 0 0.75rem; }
  .top:has(nav) .brand span { position: absolute; opacity: 0; pointer-events: none; }
  .top nav a { position: relative; padding: 0 0.6rem; }
  .tabs, .picker, .picker select { width: 100%; max-width: none; }
  .tabs a { flex: auto; padding: 0.45rem 0.25rem; font-size: 0.82rem; }
  .pager .button { padding-inline: 0.6rem; }
  .figures { grid-template-columns: 1fr 1fr; }
}
`;
