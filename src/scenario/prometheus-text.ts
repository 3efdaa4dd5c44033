/** A series as PromQL picks it, by its name and the exact values of some labels. */
export interface Selector {
  name: string;
  labels: [name: string, value: string][];
}

const LABEL = /\s*([a-zA-Z_]\w*)\s*=\s*"((?:[^"\\]|\\.)*)"\s*(?:,|$)/g;
const SERIES = /^\s*([a-zA-Z_:][\w:]*)\s*(?:\{((?:[^"}]|"(?:[^"\\]|\\.)*")*)\})?(.*)$/;

function labelsIn(text: string): Selector["labels"] {
  return Array.from(text.matchAll(LABEL), ([, name, value]) => [name!, value!]);
}

export function parseSelector(text: string): Selector {
  const [, name, labels = "", rest] = SERIES.exec(text) ?? [];
  if (!name || rest!.trim() || labels.replace(LABEL, "").trim()) {
    throw new Error(`"${text}" is not a Prometheus series. Write it as queue_size or queue_size{stage="out"}.`);
  }
  return { name, labels: labelsIn(labels) };
}

/** The sum of the series that match, in the text of an endpoint. NaN when none does. */
export function readPrometheus(text: string, { name, labels }: Selector): number {
  const values = Array.from(text.matchAll(new RegExp(`^\\uFEFF?${name}[ \\t{].*`, "gm")), ([line]) => {
    const [, , own = "", rest = ""] = SERIES.exec(line) ?? [];
    const given = new Map(labelsIn(own));
    return labels.every(([label, value]) => (given.get(label) ?? "") === value) ? Number.parseFloat(rest) : Number.NaN;
  }).filter((value) => !Number.isNaN(value));
  return values.length > 0 ? values.reduce((total, value) => total + value) : Number.NaN;
}
