/** Numbers, times and sizes as people type them. Each parser throws a message that says how to write it. */

const NUMBER = /^([+-]?(?:\d[\d_]*\.?\d*|\.\d+)(?:e[+-]?\d+)?)\s*(.*)$/i;

const MS_PER_UNIT: Record<string, number> = {
  us: 0.001,
  µs: 0.001,
  ms: 1,
  s: 1000,
  sec: 1000,
  m: 60_000,
  min: 60_000,
  h: 3_600_000,
  d: 86_400_000,
};
const BYTES_PER_UNIT: Record<string, number> = {
  "": 1,
  b: 1,
  kb: 1e3,
  mb: 1e6,
  gb: 1e9,
  kib: 2 ** 10,
  mib: 2 ** 20,
  gib: 2 ** 30,
};
const MULTIPLES: Record<string, number> = { "": 1, k: 1e3, m: 1e6 };

function parseWithUnit(text: string, units: Record<string, number>, what: string): number {
  if (/\d,\d/.test(text)) {
    throw new Error(`"${text}" has a comma, which could mean thousands or decimals. Write 1500, 1_500 or 1.5.`);
  }
  const [, digits, typedUnit = ""] = NUMBER.exec(text.trim()) ?? [];
  const unit = typedUnit.toLowerCase();
  const value = Object.hasOwn(units, unit) ? Number(digits?.replaceAll("_", "")) * units[unit]! : Number.NaN;
  if (!Number.isFinite(value)) throw new Error(`"${text}" is not ${what}.`);
  if (value < 0) throw new Error(`"${text}" is negative.`);
  // 1.1 * 1000 is not quite 1100.
  return Number(value.toPrecision(15));
}

export function parseNumber(text: string): number {
  return parseWithUnit(text, MULTIPLES, "a number. Write it as 2000 or 2k");
}

export function parseBytes(text: string): number {
  return parseWithUnit(text, BYTES_PER_UNIT, "a size. Write it as 256, 4KiB or 64MB");
}

/** Takes `90s`, `1.5m` and `1m30s` alike. */
export function parseDurationMs(text: string): number {
  if (/^[\d.]+$/.test(text.trim())) throw new Error(`"${text}" has no unit. Write ${text}s, ${text}m or ${text}ms.`);
  return text
    .trim()
    .split(/(?<=[a-df-z])\s*(?=\d)/i)
    .reduce((total, part) => total + parseWithUnit(part, MS_PER_UNIT, "a time. Write it as 500ms, 30s, 5m or 2h"), 0);
}

export function parseBoolean(text: string): boolean {
  if (/^(true|yes|on)$/i.test(text)) return true;
  if (/^(false|no|off)$/i.test(text)) return false;
  throw new Error(`"${text}" is neither true nor false.`);
}
