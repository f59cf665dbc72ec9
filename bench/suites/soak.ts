import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "@/lib/platform/paths";
import { idsFrom } from "../answers";
import { readMetric } from "../metrics";
import { type Row, whole } from "../report";
import type { Rig } from "../rig";
import { wrk } from "../wrk";

const MINUTES = 10;

/** No URL comes twice, so every request reaches the origin. */
const VISITS = [
  ["/products/{n}"],
  ["/no-such-page-{n}"],
  ["/search?q=non+la+{n}"],
  ["/search?q=tra+sen&page={n}"],
  ["/img/x-{n}.webp"],
  ["/api/prices/{n}"],
];

function megabytesOnDisk(folders: string[]): number {
  const lines = execFileSync("du", ["-skc", ...folders], { encoding: "utf8" })
    .trim()
    .split("\n");
  return Number.parseInt(lines.at(-1) as string, 10) / 1024;
}

export async function measureSoak({ stack, origin }: Rig): Promise<Row[]> {
  const memory: number[] = [];
  const disk: number[] = [];
  let requests = 0;
  for (const _ of idsFrom(1, MINUTES)) {
    requests += 60 * (await wrk({ url: stack.edgeUrl, visits: VISITS, expectRefusals: true }, 60)).perSecond;
    memory.push((await readMetric([origin], "process_resident_memory_bytes")) / 1e6);
    disk.push(megabytesOnDisk([stack.dataDir, join(ROOT, ".next")]));
    console.error(`  ${whole(memory.at(-1) as number)} MB in memory, ${whole(disk.at(-1) as number)} MB on disk`);
  }
  const span = (values: number[]): string =>
    `${whole(values[0] as number)} MB after 1 minute, ${whole(values.at(-1) as number)} after ${MINUTES}, at most ${whole(Math.max(...values))}`;
  return [
    {
      measure: `Origin's memory, over ${whole(requests)} unknown URLs and searches`,
      target: "level, under 400 MB",
      result: span(memory),
    },
    { measure: "Disk meanwhile", target: "level", result: span(disk) },
  ];
}
