/** The report page's own style sheet. */
export const STYLE = `
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1c2128; --faint: #5d6570; }
@media (prefers-color-scheme: dark) { :root { --page: #14171c; --card: #1e232a; --ink: #e4e8ed; --faint: #9aa3ae; } }
body { max-width: 1180px; margin: 0 auto; padding: 24px; background: var(--page); color: var(--ink);
  font: 14px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 26px; }
h2 { margin: 36px 0 12px; font-size: 20px; }
h3 { margin: 0; font-size: 15px; }
p, dt, th, .u-legend { color: var(--faint); }
p { margin: 2px 0 8px; }
.warning { margin: 12px 0; padding: 10px 14px; border-left: 4px solid #d98a1f; background: var(--card); color: inherit; }
dl { display: flex; flex-wrap: wrap; gap: 14px; margin: 14px 0; }
dl div { flex: 1 1 120px; }
dd { margin: 0; font-size: 22px; font-weight: 600; white-space: nowrap; }
dl div, article { padding: 14px 16px; border: 1px solid #8883; border-radius: 8px; background: var(--card); }
.grid { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr)); gap: 14px; }
article { min-width: 0; overflow-x: auto; }
article > table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
article > table :is(th, td) { padding: 3px 0 3px 12px; border-bottom: 1px solid #8882; text-align: right; }
article > table th { font-weight: 500; overflow-wrap: normal; }
article > table td { white-space: nowrap; }
article > table :is(th, td):first-child { padding-left: 0; text-align: left; white-space: normal; }
.bar { width: 30%; }
.bar i { display: block; min-width: 1px; height: 10px; border-radius: 2px; background: #2f7ed8; }
.uplot { font-family: inherit; }
.u-legend { font-size: 12px; }
.u-legend .u-marker { display: none; }
`;
