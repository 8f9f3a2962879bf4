/** What the set-up pages add to the dashboard's base styles. */
export const SETUP_STYLES = `
.top { justify-content: space-between; padding-inline: max(0.75rem, 50% - 19.25rem); }
.brand { display: flex; align-items: center; }
.stages { display: flex; gap: 1rem; color: var(--muted); font-size: 0.9rem; list-style: decimal inside; }
.stages [aria-current] { color: var(--accent); font-weight: 600; }
main { max-width: 41rem; }
small { display: block; color: var(--muted); font-size: 0.85rem; }
::placeholder { color: var(--muted); opacity: 0.7; }

.fields { gap: 1.25rem; }
.fields input { min-width: 0; }
.fields label, legend { font-size: 0.9rem; font-weight: 600; }
.field { display: grid; gap: 0.3rem; }
fieldset { display: grid; gap: 0.6rem; min-width: 0; padding: 0; border: 0; }
legend { margin-bottom: 0.5rem; padding: 0; }
.fields .choice {
  align-items: baseline; padding: 0.6rem 0.8rem; cursor: pointer;
  border: 1px solid var(--line); border-radius: 7px;
}
.fields .choice:has(:checked) { border-color: var(--accent); }
.choice input { flex: none; }
.choice small { font-weight: 400; }
fieldset:not(:has([value="address"]:checked)) .field { display: none; }
details .field { margin-top: 0.6rem; }
.actions { flex-wrap: wrap; align-items: center; gap: 0.5rem 1rem; }

.terms { display: grid; grid-template-columns: max-content 1fr; gap: 0.5rem 1.25rem; }
.terms dt { color: var(--muted); }
.next { padding-left: 1.25rem; list-style: decimal; }
.next li + li { margin-top: 0.6rem; }
code { display: inline-block; padding-block: 0; }
`;
