import { cpus, totalmem } from "node:os";
import { percentile } from "@/learn/lab/rig/numbers";

export interface Row {
  measure: string;
  target: string;
  result: string;
}

export const whole = (value: number): string => Math.round(value).toLocaleString("en");
export const ms = (value: number): string => `${value < 10 ? value.toFixed(1) : whole(value)} ms`;
export const times = (ratio: number): string => `${ratio.toFixed(ratio < 2 ? 2 : 1)}×`;

export const median = (values: number[]): number => percentile(values, 0.5);

export function hardware(): string {
  return `${cpus().length} × ${cpus()[0]?.model}, ${whole(totalmem() / 2 ** 30)} GiB, Node.js ${process.versions.node}`;
}

/** A Markdown table, with the first row's keys as its head. */
export function table(rows: object[]): string {
  const head = Object.keys(rows[0] ?? {});
  return [head, head.map(() => "---"), ...rows.map(Object.values)]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}
