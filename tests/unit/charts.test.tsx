import fc from "fast-check";
import { renderToStaticMarkup as render } from "react-dom/server";
import { expect, test } from "vitest";
import { BarChart } from "@/components/charts/bar-chart";
import { LineChart, type Point } from "@/components/charts/line-chart";
import { scaleOf } from "@/components/charts/scale";

test("a scale holds every value between a few round ticks", () => {
  const value = fc.tuple(fc.integer({ min: -9999, max: 9999 }), fc.integer({ min: -5, max: 9 }));
  fc.assert(
    fc.property(fc.array(value.map(([digits, power]) => digits * 10 ** power)), (values) => {
      const { ticks, share } = scaleOf({ min: 0 }, values, true);
      expect(ticks.length).toSatisfy((count) => count >= 2 && count <= 7);
      for (const tick of ticks) expect(tick).toBe(Number(tick.toPrecision(2)));
      for (const one of values) expect(share(one)).toSatisfy((at) => at > -1e-9 && at < 1 + 1e-9);
    }),
    { seed: 6, numRuns: 500 },
  );
});

/** The corners of each unbroken stroke of a chart's line, read back in the units of its grid and of its points' x. */
function strokesIn(svg: string, points: Point[]): string[][] {
  const grid = [...svg.matchAll(/translate\(0 ([\d.]+)\)"><line class="chart-grid".*?<text.*?>(\d+)</g)];
  const [[, floor, lowest], [, ceiling, highest]] = [grid[0], grid[grid.length - 1]].map((found) => found.map(Number));
  const width = Number(/role="presentation"[^>]* viewBox="0 0 (\d+)/.exec(svg)?.[1]);
  const path = /class="chart-line" d="(.*?)"/.exec(svg)?.[1] ?? "";
  let y = Number.NaN;
  return path.split(/(?=M)/).map((stroke) => {
    const corners = [...stroke.matchAll(/[MLH]([\d.]+)(?: ([\d.]+))?/g)].map(([, across, down]) => {
      if (down) y = lowest + ((floor - Number(down)) / (floor - ceiling)) * (highest - lowest);
      return `${(Number(across) / width) * (points.length - 1)},${Math.round(y)}`;
    });
    return [...new Set(corners)];
  });
}

test("a line passes through each value, where the grid's labels say that it lies", () => {
  fc.assert(
    fc.property(
      fc.array(fc.nat(100), { minLength: 5, maxLength: 5 }),
      fc.integer({ min: 80, max: 400 }),
      (values, height) => {
        const points = values.map((y, x): Point => [x, y]);
        const svg = render(
          <LineChart title="Loads" series={[{ name: "Plain", points }]} y={{ max: 100 }} height={height} />,
        );
        expect(strokesIn(svg, points)).toEqual([points.map(String)]);
      },
    ),
    { seed: 6, numRuns: 50 },
  );
});

test("a null leaves a gap, and a step holds its value up to it", () => {
  const points = [0, 10, null, 5, 5].map((y, x): Point => [x, y]);
  const svg = render(<LineChart title="Loads" series={[{ name: "Plain", points, step: true }]} height={100} />);
  expect(strokesIn(svg, points)).toEqual([
    ["0,0", "1,0", "1,10", "2,10"],
    ["3,5", "4,5"],
  ]);
  expect(svg).toContain('aria-label="Loads. Plain: between 0 and 10, ending at 5."');
});

test("charts with nothing to show are still sound", () => {
  const empty = render(<LineChart title="Loads" series={[{ name: "Plain", points: [] }]} width={600} />);
  const zero = render(<BarChart title="Loads" bars={[{ name: "Lease", value: 0 }]} />);
  expect(empty).toContain("Plain: no data.");
  expect(empty + zero).not.toMatch(/NaN|Infinity|undefined/);
});
