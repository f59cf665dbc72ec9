import type { Tone } from "@/components/charts/frame";
import { keysOf } from "../rig/numbers";
import type { Bars, Findings, Lines, Table } from "./result";

type Series = Lines["series"][number];
type FieldOf<Row, Value> = { [Field in keyof Row]: Row[Field] extends Value ? Field : never }[keyof Row];

/** Draws what was measured of several ways, so that each has one name and one colour in every figure. */
interface Comparison<Row> {
  bars(title: string, field: FieldOf<Row, number>, unit?: string): Bars;
  series(field: FieldOf<Row, Series["points"]>): Series[];
  table(heading: string, columns: Record<string, FieldOf<Row, number | string>>): Table;
}

const TONES: Tone[] = ["red", "ochre", "grey", "blue", "violet"];

export function compare<Way extends string, Row>(
  names: Record<Way, string | { name: string }>,
  rows: Record<NoInfer<Way>, Row>,
): Comparison<Row> {
  const ways = keysOf(names).map((way, index) => {
    const named: string | { name: string } = names[way];
    const name = typeof named === "string" ? named : named.name;
    return { name, tone: name.endsWith("(the shop)") ? "green" : (TONES[index] ?? "red"), row: rows[way] };
  });
  return {
    bars: (title, field, unit) => ({
      kind: "bars",
      title,
      unit,
      bars: ways.map(({ row, ...way }) => ({ ...way, value: row[field] as number })),
    }),
    series: (field) => ways.map(({ row, ...way }) => ({ ...way, points: row[field] as Series["points"] })),
    table: (heading, columns) => ({
      columns: [heading, ...Object.keys(columns)],
      rows: ways.map(({ name, row }) => [name, ...Object.values(columns).map((field) => row[field] as number)]),
    }),
  };
}

/** The findings of an experiment that has several parts. */
export function combine(...parts: Findings[]): Findings {
  const paragraph = parts.map((part) => part.paragraph).join(" ");
  return { ...Object.assign({}, ...parts), sections: parts.flatMap((part) => part.sections), paragraph };
}
