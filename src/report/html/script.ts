import { SIZE } from "./scale.js";

/** Shows the values under the pointer, in every chart on the same time axis, and unfolds the page for print. */
export const SCRIPT = `
const readouts = new Map();

function show(figure, place) {
  const frame = figure.querySelector(".frame");
  if (!readouts.has(frame)) readouts.set(frame, (frame.dataset.readout ?? "").split(";").map((row) => row.split("|")));
  const away = ([at]) => Math.abs(at - place);
  const rows = place === null ? [] : readouts.get(frame);
  const nearest = rows.reduce((best, row) => (away(row) < away(best) ? row : best), rows[0]);
  const [, ...texts] = nearest && away(nearest) < ${SIZE / 8} ? nearest : [];
  figure.querySelectorAll(".at, .value").forEach((slot, index) => (slot.textContent = texts[index] ?? ""));
  frame.classList.toggle("pointed", place !== null);
  frame.style.setProperty("--pointer", (100 * place) / ${SIZE} + "%");
}

for (const frame of document.querySelectorAll(".frame[data-readout], [data-axis] .frame")) {
  const figure = frame.parentElement;
  const { axis } = figure.dataset;
  const all = axis ? figure.closest("article").querySelectorAll('[data-axis="' + axis + '"]') : [figure];
  frame.onpointerdown = frame.onpointermove = ({ clientX }) => {
    const { left, width } = frame.getBoundingClientRect();
    for (const each of all) show(each, ${SIZE} * Math.min(1, Math.max(0, (clientX - left) / width)));
  };
  frame.onpointerleave = ({ pointerType }) => {
    if (pointerType === "mouse") for (const each of all) show(each, null);
  };
}

onbeforeprint = () => document.querySelectorAll("details").forEach((each) => (each.open = true));
`;
