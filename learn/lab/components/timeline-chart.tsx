import type { ReactNode } from "react";
import { Frame, type FrameProps, LETTER, PHONE_WIDTH, paint, TITLE_HEIGHT } from "@/components/charts/frame";
import { percent } from "@/components/charts/scale";
import { duration } from "../model/format";
import type { Span, Timeline } from "../model/result";

const GUTTER = 78;
const LANE = 26;
const LINE = 18;
const LANES_TOP = TITLE_HEIGHT + 26;

/** What each store held over time, under numbered events. Stale is red, the newest price green. */
export function TimelineChart({ title, durationMs, lanes, events, width }: Timeline & FrameProps): ReactNode {
  const across = (ms: number): string => percent(ms / durationMs);
  const room = (width ?? PHONE_WIDTH) - GUTTER - 32;
  const floor = LANES_TOP + lanes.length * LANE;
  const newest = lanes[0]?.spans.at(-1)?.label;
  const stale = lanes.flatMap(({ name, spans }) =>
    spans.filter((span) => span.stale).map(({ fromMs, toMs }) => `${name} was stale for ${duration(toMs - fromMs)}.`),
  );

  function drawSpan({ fromMs, toMs, label, stale }: Span): ReactNode {
    const length = toMs - fromMs;
    const fitting = [stale ? `${label}, stale` : label, label].find(
      (text) => text.length * LETTER < (length / durationMs) * room,
    );
    return (
      <g key={`${fromMs} ${label} ${stale}`} style={paint(stale ? "red" : label === newest ? "green" : "grey", 0)}>
        <rect
          x={across(fromMs)}
          width={across(length)}
          height={LANE - 4}
          rx={3}
          fill="currentColor"
          fillOpacity={stale ? 0.4 : 0.2}
          stroke="currentColor"
        />
        <text className="chart-ink" x={across(fromMs + length / 2)} y={15} textAnchor="middle">
          {fitting}
        </text>
      </g>
    );
  }

  return (
    <Frame
      title={title}
      width={width}
      gutter={GUTTER}
      height={floor + 22 + events.length * LINE}
      summary={[...events.map(({ text }) => `${text}.`), ...stale].join(" ")}
    >
      {events.map(({ atMs, text }, index) => (
        <g key={`${atMs} ${text}`} style={paint("grey", 0)}>
          <line
            x1={across(atMs)}
            x2={across(atMs)}
            y1={LANES_TOP - 8}
            y2={floor}
            stroke="currentColor"
            strokeDasharray="2 2"
          />
          <text className="chart-ink" x={across(atMs)} y={LANES_TOP - 11} textAnchor="middle" fontWeight={700}>
            {index + 1}
          </text>
          <text x={-GUTTER} y={floor + 32 + index * LINE}>
            <tspan className="chart-ink" fontWeight={700}>
              {index + 1}
            </tspan>
            <tspan dx={6}>{text}</tspan>
          </text>
        </g>
      ))}
      {lanes.map(({ name, spans }, index) => (
        <g key={name} transform={`translate(0 ${LANES_TOP + index * LANE})`}>
          <text x={-GUTTER} y={15}>
            {name}
          </text>
          <line className="chart-grid" x2="100%" y1={11} y2={11} strokeDasharray="1 3" />
          {spans.map(drawSpan)}
        </g>
      ))}
      <text y={floor + 12}>0</text>
      <text x="100%" y={floor + 12} textAnchor="end">
        {duration(durationMs)}
      </text>
    </Frame>
  );
}
