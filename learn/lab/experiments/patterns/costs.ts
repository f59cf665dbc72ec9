import { labelled, NEW_PRICE, takeLoads } from "../../rig/database";
import type { Lab } from "../../rig/lab";
import { forEachKey, percentile, range } from "../../rig/numbers";
import { timed } from "../../rig/time";
import { NAMES, type Pattern, type PatternName } from "./patterns";

/** Times are medians. */
export type Costs = Record<"missMs" | "hitMs" | "writeMs" | "readAfterWriteMs" | "loads", number>;

type Subjects = Record<PatternName, { pattern: Pattern; unused: number[] }>;

/** The patterns take turns, so that a busy moment on the machine slows them all alike. */
export async function measureCosts(lab: Lab, subjects: Subjects, samples: number): Promise<Record<PatternName, Costs>> {
  const ids = await forEachKey(NAMES, (name) => subjects[name].unused.splice(0, samples));

  async function medians(
    work: (pattern: Pattern, id: number) => Promise<unknown>,
  ): Promise<Record<PatternName, number>> {
    const turns: Record<PatternName, number>[] = [];
    for (const turn of range(samples, 0)) {
      turns.push(
        await forEachKey(NAMES, (name) => timed(() => work(subjects[name].pattern, ids[name][turn] as number))),
      );
    }
    return forEachKey(NAMES, (name) =>
      percentile(
        turns.map((times) => times[name]),
        0.5,
      ),
    );
  }

  const read = (pattern: Pattern, id: number): Promise<unknown> => pattern.read([id]);
  const misses = await medians(read);
  const hits = await medians(read);
  const writes = await medians((pattern, id) => pattern.write(id, NEW_PRICE));
  const rereads = await medians(read);
  const loads = await takeLoads(lab.sql);
  return forEachKey(NAMES, (name) => ({
    missMs: misses[name],
    hitMs: hits[name],
    writeMs: writes[name],
    readAfterWriteMs: rereads[name],
    loads: labelled(loads, name).length,
  }));
}
