import type { ParametersOf } from "../../model/catalogue";
import { compare } from "../../model/compare";
import { count, duration, figure } from "../../model/format";
import type { Findings } from "../../model/result";
import { labelled, NEW_PRICE, takeLoads } from "../../rig/database";
import type { Lab } from "../../rig/lab";
import { forEachKey, mapKeys, percentile, range } from "../../rig/numbers";
import { pause, timed } from "../../rig/time";
import { flushBehind, NAMES, openPattern, type Pattern, type PatternName } from "./patterns";

const WRITE_EVERY_MS = 20;
/** Redis dies half way to the third flush. */
const INTERVALS = [1, 1, 0.5];

export async function patterns(lab: Lab, { samples, flushMs }: ParametersOf<"patterns">): Promise<Findings> {
  // Each write goes to a product of its own, so that no later write hides a lost one.
  const products = samples + Math.ceil((INTERVALS.length * flushMs) / WRITE_EVERY_MS) + 1;
  await lab.stock(products * Object.keys(NAMES).length);
  const subjects = mapKeys(NAMES, (name, index) => ({
    pattern: openPattern(lab, name),
    unused: range(products, index * products + 1),
    written: [] as number[],
  }));

  /** The patterns take turns, so that a busy moment on the machine slows them all alike. */
  async function medians(
    work: (pattern: Pattern, id: number) => Promise<unknown>,
  ): Promise<Record<PatternName, number>> {
    const times = mapKeys(NAMES, (): number[] => []);
    for (const turn of range(samples, 0)) {
      await forEachKey(subjects, async (name) => {
        const { pattern, unused } = subjects[name];
        times[name].push(await timed(() => work(pattern, unused[turn] as number)));
      });
    }
    return mapKeys(times, (name) => percentile(times[name], 0.5));
  }

  lab.progress(0.15, "Timing reads and writes");
  const read = (pattern: Pattern, id: number): Promise<unknown> => pattern.read([id]);
  const misses = await medians(read);
  const hits = await medians(read);
  const writes = await medians((pattern, id) => pattern.write(id, NEW_PRICE));
  const rereads = await medians(read);
  const loads = await takeLoads(lab.sql);

  lab.progress(0.65, "Writing steadily, until Redis is killed");
  for (const share of INTERVALS) {
    await flushBehind(lab);
    const endsAt = Date.now() + share * flushMs;
    const writers = Object.values(subjects).map(async ({ pattern, unused, written }) => {
      do {
        const id = unused.pop() as number;
        await Promise.all([pattern.write(id, NEW_PRICE), pause(WRITE_EVERY_MS)]);
        written.push(id);
      } while (Date.now() < endsAt);
    });
    await Promise.all(writers);
  }
  await lab.killRedis();

  const measured = await forEachKey(NAMES, async (name) => {
    const { pattern, unused, written } = subjects[name];
    const id = unused.pop() as number;
    const [last] = await Promise.allSettled([pattern.write(id, NEW_PRICE)]);
    const withoutRedis = { acknowledged: last.status === "fulfilled", saved: (await unsaved(lab, [id])) === 0 };
    return {
      missMs: misses[name],
      hitMs: hits[name],
      writeMs: writes[name],
      readAfterWriteMs: rereads[name],
      loads: labelled(loads, name).length,
      acknowledged: written.length,
      lost: await unsaved(lab, written),
      withoutRedis,
      fate: fateOf(withoutRedis),
    };
  });

  const { bars, table } = compare(NAMES, measured);
  const { cacheAside, readThrough, writeThrough, writeBehind } = measured;
  return {
    patterns: measured,
    sections: [
      {
        title: "Latency",
        note: `Medians of ${figure(samples)} operations, one at a time. PostgreSQL syncs each commit to disk.`,
        charts: [bars("A write", "writeMs", "ms"), bars("The first read after it", "readAfterWriteMs", "ms")],
        table: table("Pattern", {
          "Hit, ms": "hitMs",
          "Miss, ms": "missMs",
          "Write, ms": "writeMs",
          "Next read, ms": "readAfterWriteMs",
          Loads: "loads",
        }),
      },
      {
        title: "Redis dies",
        note: `All four write steadily. Write-behind saves every ${duration(flushMs)}, and Redis gets kill -9 half way between two saves.`,
        charts: [bars("Acknowledged writes lost", "lost")],
        table: table("Pattern", { Acknowledged: "acknowledged", Lost: "lost", "A write with Redis dead": "fate" }),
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

function fateOf({ acknowledged, saved }: { acknowledged: boolean; saved: boolean }): string {
  if (acknowledged) return saved ? "saved" : "lost";
  return saved ? "saved, but reported as failed" : "refused";
}

async function unsaved({ sql }: Lab, ids: number[]): Promise<number> {
  return (await sql`SELECT FROM products WHERE id = ANY(${ids}) AND price <> ${NEW_PRICE}`).count;
}
