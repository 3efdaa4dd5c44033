const LIGHT = {
  series: ["#2563eb", "#d9480f", "#9333ea", "#0f8a6d", "#a16207", "#db2777", "#0e7490", "#64748b"],
  shades: ["#c9dcf7", "#a9c7f3", "#84aded", "#5f90e5", "#3f71d8", "#2b55bb", "#1f3d8f", "#14265c"],
};
const DARK = {
  series: ["#6ea8fe", "#ff9557", "#c79bff", "#3dd6a8", "#e8c14a", "#f783b4", "#4cd0e6", "#a3b0c2"],
  shades: ["#243a63", "#2a4d8a", "#3262b0", "#3f7cd0", "#5c9be6", "#86b9f3", "#b5d6fa", "#e6f2ff"],
};

function variables({ series, shades }: typeof LIGHT): string {
  return [
    ...series.map((colour, at) => `--c${at}: ${colour};`),
    ...shades.map((colour, at) => `--h${at}: ${colour};`),
  ].join(" ");
}

/** Every colour is a variable, and whatever is coloured takes it from `--c`. Print is always light. */
export const STYLE = `
:root {
  color-scheme: light; --paper: #fff; --card: #f5f7fa; --ink: #17202e; --soft: #5a6678; --rule: #e1e6ee;
  --good: #15763c; --bad: #c62828; --unsure: #946200; ${variables(LIGHT)}
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    color-scheme: dark; --paper: #11151c; --card: #1a202b; --ink: #e6eaf1; --soft: #9aa6b8; --rule: #2b3443;
    --good: #5fd38a; --bad: #ff8080; --unsure: #f0c14b; ${variables(DARK)}
  }
}
${LIGHT.series.map((_, at) => `.c${at} { --c: var(--c${at}) } .h${at} { --c: var(--h${at}) }`).join("\n")}
.good { --c: var(--good) } .bad, .fault, .shift { --c: var(--bad) } .unsure { --c: var(--unsure) }
.rotation { --c: var(--c3) } .pause { --c: var(--c4) }

* { box-sizing: border-box; print-color-adjust: exact }
body {
  margin: 0; background: var(--paper); color: var(--ink); overflow-wrap: anywhere; text-size-adjust: 100%;
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif; font-variant-numeric: tabular-nums;
}
main { max-width: 1040px; margin: auto; padding: 24px clamp(14px, 4vw, 32px) 64px }
.brand { margin: 0; color: var(--soft); font-size: 12px; font-weight: 600; letter-spacing: .1em; text-transform: uppercase }
article + article { margin-top: 48px; padding-top: 28px; border-top: 3px solid var(--rule) }
h1 { margin: 0; font-size: 28px; line-height: 1.25 }
header p { margin: 2px 0 0; color: var(--soft) }
h2 { margin: 0; font-size: 19px }
section > h2, summary { margin-top: 32px; padding-top: 14px; border-top: 1px solid var(--rule) }
details { margin-top: 32px } details summary { margin: 0; cursor: pointer } summary h2 { display: inline }
h3 { margin: 0; font-size: 14px; font-weight: 600 }
small { color: var(--soft); font-size: 13px; font-weight: 400 }
.block, figure, .text, .verdict, .tiles { margin: 18px 0 0 }
.text, li, .findings p { white-space: pre-line }
.text { color: var(--soft); font-size: 14px }
ul { margin: 4px 0 0; padding-left: 20px }
pre { margin: 6px 0 0; padding: 10px 12px; border-radius: 6px; background: var(--card); font-size: 12.5px; white-space: pre-wrap }
ins, del { display: block; text-decoration: none; word-break: break-all } ins { color: var(--good) } del { color: var(--bad) }

.verdict { padding: 10px 16px; border-left: 5px solid var(--c); border-radius: 6px; background: color-mix(in srgb, var(--c) 10%, transparent) }
.verdict strong { color: var(--c); font-size: 19px; letter-spacing: .02em }
.findings { margin: 0; padding: 0; list-style: none; counter-reset: rank }
.findings li { position: relative; margin-top: 8px; padding: 12px 16px 12px 48px; border-radius: 6px; background: var(--card) }
.findings li::before {
  counter-increment: rank; content: counter(rank); position: absolute; left: 14px; top: 12px; width: 22px; border-radius: 11px;
  background: var(--ink); color: var(--paper); font-size: 12px; font-weight: 700; line-height: 22px; text-align: center;
}
.findings p { margin: 3px 0 0; color: var(--soft); font-size: 14px }
.findings .remedy { margin-top: 7px; padding-left: 10px; border-left: 3px solid var(--c0); color: var(--ink) }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(104px, 1fr)); gap: 8px }
.tiles div { padding: 8px 12px; border: 1px solid var(--rule); border-radius: 6px }
dt { color: var(--soft); font-size: 12px }
dd { margin: 0; color: var(--c, inherit); font-size: clamp(16px, 4vw, 22px); font-weight: 600 }
dd small { white-space: nowrap }

.scroll { margin-top: 4px; overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-size: 13.5px; overflow-wrap: normal }
th, td { padding: 5px 10px; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top }
th { color: var(--soft); font-size: 12px; font-weight: 500; vertical-align: bottom }
td.figure, th.figure { text-align: right } td.figure { white-space: nowrap }
td:is(.good, .bad, .unsure) { color: var(--c); font-weight: 600 }
tr > :first-child { position: sticky; left: 0; padding-left: 0; background: var(--paper) }
td span { display: block; width: max-content; max-width: 38vw; overflow-wrap: anywhere }
tr > :last-child { padding-right: 0 }

figcaption { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between; gap: 0 16px }
.legend { display: flex; flex-wrap: wrap; gap: 0 12px; color: var(--soft); font-size: 12.5px }
.legend b { color: var(--ink); font-weight: 600 } .legend b:empty, .legend > :not(.key):has(b:empty) { display: none }
.key::before { content: ""; display: inline-block; width: 10px; height: 10px; margin-right: 5px; border-radius: 2px; background: var(--c) }
.key.fault::before { opacity: .35 }
.key:is(.rotation, .shift)::before { width: 0; border-left: 2px dotted var(--c); border-radius: 0; background: none }
.key.pause::before { width: 2px; height: 8px }
.shades i { display: inline-block; width: 10px; height: 10px; background: var(--c) }
.note, .axis { margin: 0; color: var(--soft); font-size: 12.5px }
.note { margin-top: 4px } .axis { margin-left: 44px; text-align: center }

.frame { position: relative; height: 250px; margin: 12px 0 24px 44px; border-bottom: 1px solid var(--soft); touch-action: pan-y pinch-zoom }
.frame.phased { margin-top: 26px }
figure { display: flow-root }
.small { margin-top: 6px } .small .frame { height: 64px; margin-top: 10px } .small h3 { font-size: 13px }
svg { position: absolute; width: 100%; height: 100%; overflow: visible; pointer-events: none }
path { fill: none; stroke: var(--c); stroke-linecap: round; stroke-linejoin: round; vector-effect: non-scaling-stroke }
path.grid { stroke: var(--rule) }
path.line { stroke-width: 1.6 }
path.dashed, path.limit { stroke-width: 1.2; stroke-dasharray: 3 4 } path.limit { stroke: var(--soft) }
path.area { fill: var(--c); stroke: none; opacity: .13 }
path.cells { fill: var(--c); stroke: none; shape-rendering: crispEdges }
path.dots { stroke-width: 4.5 } path.large { stroke-width: 9 } .small path.dots { stroke-width: 3.5 }
path.whiskers { stroke-width: 3; opacity: .45 }
.x, .y, .label, .mark span { position: absolute; color: var(--soft); font-size: 11.5px; line-height: 16px; white-space: nowrap }
.y { right: calc(100% + 6px); transform: translateY(50%) }
.x { top: calc(100% + 4px); transform: translateX(-50%) } .x:is(.first, .last) { max-width: 48%; overflow: hidden; text-overflow: ellipsis }
.x.first { transform: none } .x.last { transform: translateX(-100%) }
.label { margin-bottom: 4px; padding: 0 3px; overflow: hidden; color: var(--ink); text-overflow: ellipsis; text-shadow: 0 0 3px var(--paper), 0 0 3px var(--paper) }
.leader { position: absolute; border-left: 1px solid var(--soft) }
.label.limit { right: 0; margin: 0; color: var(--soft) }
.mark { position: absolute; top: 0; bottom: 0 }
.mark span { left: 0; width: 100%; overflow: hidden; text-indent: 4px; text-overflow: ellipsis }
.mark:is(.phase, .warm-up) { border-left: 1px solid var(--rule) }
.mark:is(.phase, .warm-up) span { bottom: 100%; border-radius: 3px 3px 0 0; background: var(--card); width: calc(100% - 1px); line-height: 18px }
.mark.warm-up { background: repeating-linear-gradient(135deg, var(--card) 0 5px, transparent 5px 10px) }
.mark.fault { min-width: 2px; background: color-mix(in srgb, var(--c) 17%, transparent) }
.mark:is(.rotation, .shift) { border-left: 2px dotted var(--c); opacity: .7 }
.mark.rotation { border-left: 1px dashed var(--c) }
.mark.pause { top: auto; width: 2px; height: 8px; background: var(--c) }
.pointed::after { content: ""; position: absolute; top: 0; bottom: 0; left: var(--pointer); border-left: 1px solid var(--soft) }

.bars { display: grid; grid-template-columns: fit-content(38%) 1fr auto; align-items: center; gap: 5px 12px; margin-top: 8px; font-size: 13px }
.bars b { font-weight: 600; text-align: right; white-space: nowrap }
.bar { display: flex; min-width: 0; height: 22px }
.bar i { container-type: inline-size; background: var(--c); color: var(--paper); font-size: 11.5px; font-style: normal; line-height: 22px; text-align: center; white-space: nowrap }

@container (max-width: 44px) { .bar span { display: none } }

@media screen and (max-width: 600px) {
  body { font-size: 14px }
  table { font-size: 12px } th { font-size: 11px } th, td { padding: 5px }
  .scroll { padding-right: 16px; margin-right: -14px; mask: linear-gradient(to left, transparent, #000 16px) }
  h1 { font-size: 23px }
  .frame { height: 220px; margin-left: 36px }
  .x.minor { display: none }
  .legend { flex-basis: 100%; min-height: 19px }
  .small .legend { flex-basis: auto }
  .findings li { padding: 12px 12px 12px 42px } .findings li::before { left: 11px }
}
@page { margin: 14mm }
@media print {
  main { max-width: none; padding: 0 }
  body { font-size: 13px }
  figure, tr, .verdict, .tiles, .findings li, .block:has(table, ins, del) { break-inside: avoid }
  dd { font-size: 15px } dd small { font-size: 11px } tr > :first-child { position: static }
  h2, h3, summary { break-after: avoid }
  summary { list-style: none }
  details::details-content { content-visibility: visible }
  .frame { height: 200px } .pointed::after, .legend b { display: none }
  .scroll { overflow: visible }
  table { font-size: 11px } th, td { padding: 3px 6px } td.figure { white-space: normal } td span { width: auto; overflow-wrap: break-word }
}
`;
