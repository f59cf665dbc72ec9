import type { ReactNode } from "react";
import { BarChart } from "@/components/charts/bar-chart";
import { LineChart } from "@/components/charts/line-chart";
import { clock, figure } from "../model/format";
import type { Chart } from "../model/result";
import { TimelineChart } from "./timeline-chart";

const CLOCK = { format: clock, ticks: [-10, 0, 10, 20] };

/** With `width`, a picture that can stand as a file. */
export function ChartView({ chart, width }: { chart: Chart; width?: number }): ReactNode {
  if (chart.kind === "bars") return <BarChart {...chart} width={width} format={figure} />;
  if (chart.kind === "timeline") return <TimelineChart {...chart} width={width} />;
  const height = chart.series.length > 1 ? 180 : 100;
  return <LineChart {...chart} width={width} height={height} x={chart.x.clock ? CLOCK : chart.x} />;
}
