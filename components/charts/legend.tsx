import type { ReactNode } from "react";
import { LETTER, PHONE_WIDTH, paint, TITLE_HEIGHT, type Tone } from "./frame";

export interface Key {
  name: string;
  tone?: Tone;
  dashed?: boolean;
}

const ROW = 18;
const SWATCH = 22;
export const DASHES = "5 5";

/** Lays the names out in rows under the title. One series needs no legend: the title names it. */
export function layoutLegend(keys: readonly Key[], width = PHONE_WIDTH): { legend: ReactNode; bottom: number } {
  if (keys.length < 2) return { legend: null, bottom: TITLE_HEIGHT };
  let left = 0;
  let top = TITLE_HEIGHT;
  const legend = keys.map(({ name, tone, dashed }, index) => {
    const length = SWATCH + name.length * LETTER;
    if (left > 0 && left + length > width) [left, top] = [0, top + ROW];
    const transform = `translate(${Math.round(left)} ${top})`;
    left += length + 12;
    return (
      <g key={name} transform={transform} style={paint(tone, index)}>
        <path className="chart-line" d="M1 8h15" strokeDasharray={dashed ? DASHES : undefined} />
        <text x={SWATCH} y={12}>
          {name}
        </text>
      </g>
    );
  });
  return { legend, bottom: top + ROW };
}
