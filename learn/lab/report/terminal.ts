import { clock, duration, figure } from "../model/format";
import type { Bars, Chart, Findings, Lines, Table, Timeline } from "../model/result";
import { range } from "../rig/numbers";

const WIDTH = 100;
const PLOT = 74;
const LEVELS = " ▁▂▃▄▅▆▇█";

export function toText({ sections, paragraph, warning }: Findings): string {
  const blocks = sections.flatMap(({ title, note, charts, table }) => [
    [title, "─".repeat(title.length), wrap(note)],
    ...charts.map((chart) => [chart.title, ...draw(chart)]),
    ...(table ? [drawTable(table)] : []),
  ]);
  return `\n${[...blocks.map((lines) => lines.join("\n")), wrap(paragraph), ...(warning ? [wrap(warning)] : [])].join("\n\n")}`.replace(
    / +$/gm,
    "",
  );
}

export function wrap(text: string, width = WIDTH): string {
  return text.replace(new RegExp(`(.{1,${width}})(?: |$)`, "g"), "$1\n").trimEnd();
}

function draw(chart: Chart): string[] {
  if (chart.kind === "bars") return drawBars(chart);
  return chart.kind === "lines" ? drawLines(chart) : drawTimeline(chart);
}

function drawTable({ columns, rows }: Table): string[] {
  const cells = [columns, ...rows.map((row) => row.map(figure))];
  const widths = columns.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  const pad = (cell: string, column: number): string => cell[column === 0 ? "padEnd" : "padStart"](widths[column] ?? 0);
  return cells.map((row) => `  ${row.map(pad).join("   ")}`);
}

/** Names down the left, lined up. */
function beside(rows: [name: string, drawing: string][]): string[] {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.map(([name, drawing]) => `  ${width ? `${name.padEnd(width)} ` : ""}${drawing}`);
}

function drawBars({ bars, unit = "" }: Bars): string[] {
  const longest = Math.max(...bars.map(({ value }) => value)) || 1;
  return beside(
    bars.map(({ name, value }) => [name, `${"█".repeat(Math.round((40 * value) / longest))}▏${figure(value)} ${unit}`]),
  );
}

/** A row of blocks for each series. Where points outnumber columns, a column shows its highest. */
function drawLines({ series, x, y }: Lines): string[] {
  const points = series.flatMap((one) => one.points);
  const [low, high] = [y.min ?? 0, y.max ?? Math.max(...points.map(([, value]) => value))];
  const rows = series.map(({ name, points: own }): [string, string] => {
    const each = Math.ceil(own.length / PLOT);
    const blocks = range(Math.ceil(own.length / each), 0).map((column) => {
      const value = Math.max(...own.slice(column * each, (column + 1) * each).map(([, value]) => value));
      return (LEVELS[Math.ceil((8 * (value - low)) / (high - low || 1))] ?? " ").repeat(Math.ceil(32 / own.length));
    });
    return [series.length > 1 ? name : "", blocks.join("")];
  });
  const [first, last] = [points[0], points.at(-1)].map((point) => (x.clock ? clock : figure)(point?.[0] ?? 0)) as [
    string,
    string,
  ];
  const axis = first + last.padStart((rows[0]?.[1].length ?? 0) - first.length);
  const scale = `${x.unit ?? x.label ?? ""}  (█ = ${figure(high)}${y.unit ? ` ${y.unit}` : ""})`;
  return beside([...rows, ["", `${axis} ${scale}`]]);
}

function drawTimeline({ lanes, events, durationMs }: Timeline): string[] {
  const moments = range(PLOT, 0).map((column) => ((column + 0.5) * durationMs) / PLOT);
  const marks = moments.map(() => " ");
  for (const [index, { atMs }] of events.entries()) marks[Math.floor((atMs / durationMs) * PLOT)] = String(index + 1);
  const rows = lanes.map(({ name, spans }): [string, string] => {
    const cells = moments.map((moment) => {
      const span = spans.find(({ fromMs, toMs }) => fromMs <= moment && moment < toMs);
      if (!span) return "·";
      return span.stale ? "X" : span.label === lanes[0]?.spans.at(-1)?.label ? "=" : "-";
    });
    return [name, cells.join("")];
  });
  return [
    ...beside([
      ["", marks.join("")],
      ...rows,
      ["", `- old  = new  X stale  · empty${duration(durationMs).padStart(PLOT - 30)}`],
    ]),
    ...events.map(({ text }, index) => `  ${index + 1}. ${text}`),
  ];
}
