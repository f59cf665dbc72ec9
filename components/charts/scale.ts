export interface Axis {
  label?: string;
  /** Written after each figure, such as "%" or "ms". */
  unit?: string;
  /** The axis reaches at least this far. Without `min`, a y axis starts at zero. */
  min?: number;
  max?: number;
  format?: (value: number) => string;
  /** Ticks of your own, for a unit that does not go in tens, such as the clock. */
  ticks?: readonly number[];
}

interface Scale {
  ticks: readonly number[];
  /** Where a value lies along the axis, from 0 to 1. */
  share(value: number): number;
}

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export function formatOn({ format = COMPACT.format, unit = "" }: Axis, value: number): string {
  return `${format(value)}${/^\p{L}/u.test(unit) ? " " : ""}${unit}`;
}

/** The least of 1, 2, 5, 10, 20… that crosses `span` in at most `steps`. */
function roundStep(span: number, steps: number): number {
  const power = 10 ** Math.floor(Math.log10(span / steps));
  return power * ([1, 2, 5].find((factor) => span / (power * factor) <= steps) ?? 10);
}

/** A scale that holds every value. `outward` stretches it to the next round tick at both ends. */
export function scaleOf(axis: Axis, values: readonly number[], outward: boolean): Scale {
  const known = [...values, axis.min, axis.max].filter((value): value is number => Number.isFinite(value));
  const [first = 0] = known;
  let low = known.reduce((a, b) => Math.min(a, b), first);
  let high = known.reduce((a, b) => Math.max(a, b), first);
  if (high === low) high = low + Math.max(1, Math.abs(low) / 10);
  const step = roundStep(high - low, 5);
  if (outward) [low, high] = [Math.floor(low / step) * step, Math.ceil(high / step) * step];

  const from = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - from + 1;
  const round = Array.from({ length }, (_, index) => Number(((from + index) * step).toPrecision(15)));
  return {
    ticks: axis.ticks?.filter((tick) => tick >= low && tick <= high) ?? round,
    share: (value) => (value - low) / (high - low),
  };
}

export function percent(share: number): string {
  return `${Number((share * 100).toFixed(2))}%`;
}
