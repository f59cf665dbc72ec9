import type { ReactNode } from "react";
import { Frame, type FrameProps, paint, TITLE_HEIGHT, type Tone } from "./frame";
import { type Axis, formatOn, percent } from "./scale";

interface Bar {
  name: string;
  /** Zero or more. */
  value: number;
  tone?: Tone;
}

interface BarChartProps extends FrameProps, Pick<Axis, "unit" | "format" | "max"> {
  bars: readonly Bar[];
}

const ROW = 38;

/** Bars lie on their side under their names, so that long names fit a phone. Each carries its own figure. */
export function BarChart({ bars, title, width, ...axis }: BarChartProps): ReactNode {
  const longest = Math.max(axis.max ?? 0, ...bars.map(({ value }) => value)) || 1;
  const summary = bars.map(({ name, value }) => `${name}: ${formatOn(axis, value)}.`).join(" ");
  return (
    <Frame title={title} width={width} height={TITLE_HEIGHT + bars.length * ROW} summary={summary}>
      {bars.map(({ name, value, tone }, index) => (
        <g key={name} transform={`translate(0 ${TITLE_HEIGHT + index * ROW})`} style={paint(tone, 0)}>
          <text y={17}>{name}</text>
          <text className="chart-ink" x="100%" y={17} textAnchor="end" fontWeight={700}>
            {formatOn(axis, value)}
          </text>
          <rect y={23} width="100%" height={12} rx={3} fill="currentColor" opacity={0.1} />
          <rect y={23} width={percent(value / longest)} height={12} rx={3} fill="currentColor" />
        </g>
      ))}
    </Frame>
  );
}
