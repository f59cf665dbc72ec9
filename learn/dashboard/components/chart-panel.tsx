import type { ReactNode } from "react";
import { LineChart } from "@/components/charts/line-chart";
import { type Axis, formatOn } from "@/components/charts/scale";
import type { Dashboard } from "../read";
import type { Panel } from "./panels";

/** Time runs in minutes before now, which needs no time zone. */
function timeAxis({ from, to }: Dashboard): Axis {
  const minutes = (to - from) / 60_000;
  const step = minutes > 5 ? 5 : 1;
  const ticks = Array.from({ length: minutes / step + 1 }, (_, index) => -index * step);
  return { min: -minutes, max: 0, ticks, format: (value) => (value ? `−${-value} min` : "now") };
}

export function ChartPanel({ panel, dashboard }: { panel: Panel; dashboard: Dashboard }): ReactNode {
  const { title, lines, y, about } = panel;
  const { ticks, jobs, to: now } = dashboard;
  const ago = (moment: number): number => (moment - now) / 60_000;
  const series = lines.map(([figure, name]) => ({
    name,
    points: ticks.map((tick) => [ago(tick.at), tick[figure]] as const),
  }));
  const markers = jobs.map(({ id, from, to }) => ({ x: ago(from), to: ago(to), label: `Job ${id}` }));
  const latest = series[0]?.points.at(-1)?.[1] ?? null;
  return (
    <figure className="panel dashboard-panel">
      <span className="dashboard-latest number">{latest === null ? "–" : formatOn(y, latest)}</span>
      <LineChart
        title={title}
        series={series}
        x={timeAxis(dashboard)}
        y={y}
        markers={markers}
        height={lines.length > 1 ? 92 : 110}
      />
      <figcaption className="small muted">{about}</figcaption>
    </figure>
  );
}
