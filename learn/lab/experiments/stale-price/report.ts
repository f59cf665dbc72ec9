import { duration, percentage } from "../../model/format";
import type { Findings } from "../../model/result";
import { keysOf } from "../../rig/numbers";
import { RACES } from "./races";
import type { Measured, Parameters } from "./run";

export function report(measured: Measured, { ttlMs, products }: Parameters): Findings & Omit<Measured, "timelines"> {
  const { timelines, ...facts } = measured;
  const { staleMs, loads, meanUnannouncedMs } = facts;
  const share = (ms: number): string => percentage(Math.round((100 * ms) / ttlMs) / 100);
  return {
    ...facts,
    sections: [
      {
        title: "The races",
        note:
          `The TTL is ${duration(ttlMs)}. Each race is played in its unlucky order, slowed down so that it can be seen. ` +
          "A price that the cache would serve is stale once PostgreSQL holds another.",
        charts: timelines,
        table: {
          columns: ["Way", "Stale for, ms", "Of the TTL", "Loads"],
          rows: keysOf(RACES).map((name) => [RACES[name].title, staleMs[name], share(staleMs[name]), loads[name]]),
        },
      },
    ],
    paragraph:
      `With no invalidation, an old price lives out the rest of its TTL: ${duration(meanUnannouncedMs)} on average over ` +
      `${products} changes, ${share(meanUnannouncedMs)} of the TTL. Invalidating can do worse when it loses a race, because ` +
      `the old price then gets a new TTL. It stayed for ${duration(staleMs.deleteBefore)} with the delete before the commit, ` +
      `${duration(staleMs.overwrite)} when two writers overwrote in the wrong order, and ${duration(staleMs.deleteAfter)} ` +
      `with the delete after the commit and a slow reader. A second delete is a guess at how slow a reader can be: ` +
      `${duration(staleMs.secondDelete)} when it guessed right, ${duration(staleMs.secondDeleteEarly)} when it did not. ` +
      `The shop stamps a value before loading it, and no reader accepts one that is older than the last invalidation of its ` +
      `tags. There the same slow reader left an old price for ${duration(staleMs.fenced)}.`,
  };
}
