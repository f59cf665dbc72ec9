const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const SMALL = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** Three significant digits, but every digit of a count. */
export function figure(value: number | string): string {
  if (typeof value === "string") return value;
  return (Math.abs(value) >= 100 ? WHOLE : SMALL).format(value);
}

/** "1 load", "12 loads". */
export function count(value: number, noun: string): string {
  return `${figure(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function duration(ms: number): string {
  return ms >= 1000 ? `${figure(ms / 1000)} s` : `${figure(ms)} ms`;
}

export function percentage(share: number): string {
  return `${figure(share * 100)}%`;
}

/** Minutes from midnight, either way, as a time of day. */
export function clock(minutes: number): string {
  return new Date(minutes * 60_000).toISOString().slice(11, 16);
}
