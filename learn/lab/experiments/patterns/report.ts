import { count, duration, figure } from "../../model/format";
import type { Bars, Findings } from "../../model/result";
import { keysOf } from "../../rig/numbers";
import { NAMES, type PatternName } from "./patterns";
import type { Measured, Parameters } from "./run";

const TONES = { cacheAside: "blue", readThrough: "green", writeThrough: "ochre", writeBehind: "red" } as const;

export function report(patterns: Measured, { samples, flushMs }: Parameters): Findings & { patterns: Measured } {
  const names = keysOf(NAMES);
  const { cacheAside, readThrough, writeThrough, writeBehind } = patterns;
  const bars = (title: string, what: "writeMs" | "readAfterWriteMs" | "lost", unit?: string): Bars => ({
    kind: "bars",
    title,
    unit,
    bars: names.map((name) => ({ name: NAMES[name], value: patterns[name][what], tone: TONES[name] })),
  });
  function fate(name: PatternName): string {
    const { acknowledged, saved } = patterns[name].withoutRedis;
    if (acknowledged) return saved ? "saved" : "lost";
    return saved ? "saved, but reported as failed" : "refused";
  }

  return {
    patterns,
    sections: [
      {
        title: "Latency",
        note: `Medians of ${figure(samples)} operations, one at a time. PostgreSQL syncs each commit to disk.`,
        charts: [bars("A write", "writeMs", "ms"), bars("The first read after it", "readAfterWriteMs", "ms")],
        table: {
          columns: ["Pattern", "Hit, ms", "Miss, ms", "Write, ms", "Next read, ms", "Loads"],
          rows: names.map((name) => {
            const { hitMs, missMs, writeMs, readAfterWriteMs, loads } = patterns[name];
            return [NAMES[name], hitMs, missMs, writeMs, readAfterWriteMs, loads];
          }),
        },
      },
      {
        title: "Redis dies",
        note: `All four write steadily. Write-behind saves every ${duration(flushMs)}, and Redis gets kill -9 half way between two saves.`,
        charts: [bars("Acknowledged writes lost", "lost")],
        table: {
          columns: ["Pattern", "Acknowledged", "Lost", "A write with Redis dead"],
          rows: names.map((name) => [NAMES[name], patterns[name].acknowledged, patterns[name].lost, fate(name)]),
        },
      },
    ],
    paragraph:
      `A hit is one round trip to Redis, ${duration(cacheAside.hitMs)} with cache-aside, except that the shop answers from memory in ` +
      `${duration(readThrough.hitMs)}. The patterns differ in the write. Cache-aside commits and ` +
      `deletes (${duration(cacheAside.writeMs)}). The shop commits and waits until every server knows (${duration(readThrough.writeMs)}). ` +
      `Write-through commits and overwrites (${duration(writeThrough.writeMs)}), so the next read needs no load. Write-behind ` +
      `answers once Redis has the price (${duration(writeBehind.writeMs)}), which makes Redis the only copy until the next ` +
      `save. When Redis was killed, write-behind lost ${figure(writeBehind.lost)} of ${count(writeBehind.acknowledged, "write")} ` +
      `that it had acknowledged; the other three together lost ${figure(cacheAside.lost + readThrough.lost + writeThrough.lost)}.`,
  };
}
