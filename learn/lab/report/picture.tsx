import { renderToStaticMarkup } from "react-dom/server";
import { ChartView } from "../components/chart-view";
import type { Section } from "../model/result";

const WIDTH = 840;
const GAP = 8;

/** The admin's own charts as one SVG file, two to a row. */
export function toPicture({ title, charts }: Section): string {
  const columns = Math.min(2, charts.length);
  const width = (WIDTH - GAP * (columns - 1)) / columns;
  const placed: string[] = [];
  let top = 0;
  for (let first = 0; first < charts.length; first += columns) {
    const row = charts
      .slice(first, first + columns)
      .map((chart) => renderToStaticMarkup(<ChartView chart={chart} width={width} />));
    placed.push(...row.map((svg, column) => `<g transform="translate(${column * (width + GAP)} ${top})">${svg}</g>`));
    top += GAP + Math.max(...row.map((svg) => Number(/ height="(\d+)"/.exec(svg)?.[1])));
  }
  const height = top - GAP;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}">\n${renderToStaticMarkup(<title>{title}</title>)}\n${placed.join("\n")}\n</svg>\n`;
}
