/** Written by hand, as `toLocaleString` takes longer to start than a whole `compare` may. */
export function formatCount(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** Milliseconds to about three digits, with no unit. */
export function formatMs(valueMs: number | null): string {
  if (valueMs === null) return "-";
  const size = Math.abs(valueMs);
  return size >= 99.95 ? formatCount(valueMs) : valueMs.toFixed(size >= 9.995 ? 1 : 2);
}

export function formatBytes(bytes: number): string {
  const power = Math.max(0, Math.min(4, Math.floor(Math.log10(bytes) / 3)));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${["B", "KB", "MB", "GB", "TB"][power]}`;
}

export function formatDuration(durationMs: number): string {
  if (durationMs > 0 && durationMs < 1000) return `${Math.round(durationMs)}ms`;
  const seconds = Math.round(durationMs / 1000);
  const parts = [`${Math.floor(seconds / 3600)}h`, `${Math.floor(seconds / 60) % 60}m`, `${seconds % 60}s`];
  return parts.filter((part) => !part.startsWith("0")).join(" ") || "0s";
}

export function formatPercent(share: number): string {
  return `${Number((share * 100).toPrecision(3))}%`;
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** The change from one value to another as a signed share, such as `+12%`. */
export function formatShare(from: number, to: number): string {
  if (from === 0) return to === 0 ? "0%" : "new";
  const percent = Math.round((100 * (to - from)) / Math.abs(from));
  return `${percent > 0 ? "+" : ""}${formatCount(percent)}%`;
}

/** A metric's value with no unit. A count that is a mean over repeats keeps its fraction while that matters. */
export function formatMetric({ unit }: { unit: string }, value: number | null): string {
  if (value === null || unit === "ms") return formatMs(value);
  if (!unit.startsWith("lines") && Math.abs(value) < 100) return String(Number(value.toPrecision(3)));
  return Math.abs(value) < 10 ? String(Number(value.toPrecision(2))) : formatCount(value);
}

export function withUnit(shown: string, unit: string): string {
  return /^[%/]|^$/.test(unit) ? shown + unit : `${shown} ${unit}`;
}
