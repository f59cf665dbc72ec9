import type { ReactNode } from "react";
import { Frame, type FrameProps, LETTER, PHONE_WIDTH, paint } from "./frame";
import { DASHES, type Key, layoutLegend } from "./legend";
import { type Axis, formatOn, percent, scaleOf } from "./scale";

/** A null `y` leaves a gap in the line. */
export type Point = readonly [x: number, y: number | null];

interface Series extends Key {
  /** In order of `x`. */
  points: readonly Point[];
  /** Each value holds until the next. */
  step?: boolean;
}

/** A moment on the x axis, or with `to` a stretch of it. */
interface Marker {
  x: number;
  to?: number;
  label: string;
}

interface LineChartProps extends FrameProps {
  series: readonly Series[];
  x?: Axis;
  y?: Axis;
  markers?: readonly Marker[];
  /** Of the plot alone, in pixels. */
  height?: number;
}

const GRAIN = 1000;

export function LineChart({ series, x = {}, y = {}, markers = [], height = 160, ...frame }: LineChartProps): ReactNode {
  const points = series.flatMap((one) => one.points);
  const xs = points.map(([value]) => value);
  const ys = points.flatMap(([, value]) => value ?? []);
  const across = scaleOf(x, xs, false);
  const up = scaleOf({ ...y, min: y.min ?? 0 }, ys, true);
  const { legend, bottom } = layoutLegend(series, frame.width);
  const top = bottom + 20;
  const floor = top + height;
  const room = frame.width ?? PHONE_WIDTH;
  const gutter = Math.ceil(Math.max(...up.ticks.map((tick) => formatOn(y, tick).length)) * LETTER) + 10;
  const left = (value: number): number => Math.min(1, Math.max(0, across.share(value)));
  const down = (value: number): number => Math.round((floor - up.share(value) * height) * 10) / 10;
  const shown = markers.filter((marker) => across.share(marker.to ?? marker.x) >= 0 && across.share(marker.x) <= 1);

  function trace({ points, step }: Series): string {
    const commands = points.map(([atX, atY], index) => {
      const [place, joined] = [(left(atX) * GRAIN).toFixed(1), (points[index - 1]?.[1] ?? null) !== null];
      const held = step && joined ? `H${place}` : "";
      if (atY === null) return held;
      // "h0" makes a point with no neighbours show as a dot.
      return joined ? `${held}L${place} ${down(atY)}` : `M${place} ${down(atY)}h0`;
    });
    return commands.join("");
  }

  // A label is left out where it would run into the one before.
  let taken = 0;
  function markerLabel({ x: at, label }: Marker): ReactNode {
    const length = (label.length * LETTER) / room;
    const turned = left(at) + length > 1 && left(at) > 0.5;
    const start = turned ? left(at) - length : left(at);
    if (taken > 0 && start < taken) return null;
    taken = start + length;
    return (
      <text x={percent(left(at))} y={top - 6} textAnchor={turned ? "end" : "start"}>
        {label}
      </text>
    );
  }

  return (
    <Frame
      {...frame}
      gutter={gutter}
      height={floor + (x.label || y.label ? 40 : 22)}
      summary={summarise(series, y, shown)}
    >
      <g transform={`translate(${-gutter})`}>{legend}</g>
      {up.ticks.map((tick) => (
        <g key={tick} transform={`translate(0 ${down(tick)})`}>
          <line className="chart-grid" x2="100%" />
          <text x={-6} y={4} textAnchor="end">
            {formatOn(y, tick)}
          </text>
        </g>
      ))}
      {across.ticks.map((tick) => (
        <text key={tick} x={percent(left(tick))} y={floor + 18} textAnchor={anchorAt(left(tick))}>
          {formatOn(x, tick)}
        </text>
      ))}
      <text x="100%" y={floor + 36} textAnchor="end">
        {[y.label && `↑ ${y.label}`, x.label && `→ ${x.label}`].filter(Boolean).join("\u2003")}
      </text>
      {shown.map((marker) => {
        const [from, to] = [left(marker.x), left(marker.to ?? marker.x)];
        return (
          <g key={`${marker.x} ${marker.label}`} style={paint("grey", 0)} fill="currentColor">
            <rect x={percent(from)} y={top} width={percent(to - from)} height={height} opacity={0.18} />
            <rect x={percent(from)} y={top - 3} width={1} height={height + 3} />
            {markerLabel(marker)}
          </g>
        );
      })}
      <svg
        role="presentation"
        height={floor}
        viewBox={`0 0 ${GRAIN} ${floor}`}
        preserveAspectRatio="none"
        overflow="visible"
      >
        {series.map((one, index) => (
          <path
            key={one.name}
            className="chart-line"
            d={trace(one)}
            style={paint(one.tone, index)}
            strokeDasharray={one.dashed ? DASHES : undefined}
          />
        ))}
      </svg>
    </Frame>
  );
}

function anchorAt(share: number): "start" | "middle" | "end" {
  return share < 0.02 ? "start" : share > 0.95 ? "end" : "middle";
}

function summarise(series: readonly Series[], y: Axis, markers: readonly Marker[]): string {
  const lines = series.map(({ name, points }) => {
    const values = points.flatMap(([, value]) => value ?? []);
    if (values.length === 0) return `${name}: no data.`;
    const sorted = values.toSorted((a, b) => a - b);
    const [low, high, last] = [sorted[0], sorted.at(-1), values.at(-1)].map((value) => formatOn(y, value as number));
    return `${name}: between ${low} and ${high}, ending at ${last}.`;
  });
  return [...lines, ...markers.map(({ label }) => `Marked: ${label}.`)].join(" ");
}
