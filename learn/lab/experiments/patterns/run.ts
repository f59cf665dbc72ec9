import { setTimeout as sleep } from "node:timers/promises";
import type { ParametersOf } from "../../model/catalogue";
import { NEW_PRICE } from "../../rig/database";
import type { Lab } from "../../rig/lab";
import { forEachKey, range } from "../../rig/numbers";
import { type Costs, measureCosts } from "./costs";
import { flushBehind, NAMES, openPattern, type PatternName } from "./patterns";

export type Parameters = ParametersOf<"patterns">;

interface Losses {
  /** Writes that were reported as saved, and those of them that PostgreSQL lacks. */
  acknowledged: number;
  lost: number;
  /** One more write, with Redis dead. */
  withoutRedis: { acknowledged: boolean; saved: boolean };
}

export type Measured = Record<PatternName, Costs & Losses>;

const WRITE_EVERY_MS = 20;
/** Redis dies half way to the third flush. */
const INTERVALS = [1, 1, 0.5];

export async function run(lab: Lab, { samples, flushMs }: Parameters): Promise<Measured> {
  // Each write goes to a product of its own, so that no later write hides a lost one.
  const products = samples + Math.ceil((INTERVALS.length * flushMs) / WRITE_EVERY_MS) + 1;
  await lab.stock(products * Object.keys(NAMES).length);
  await lab.shop.cache.settle();
  const subjects = await forEachKey(NAMES, (name, index) => ({
    pattern: openPattern(lab, name),
    unused: range(products, index * products + 1),
    written: [] as number[],
  }));

  lab.progress(0.15, "Timing reads and writes");
  const costs = await measureCosts(lab, subjects, samples);

  lab.progress(0.65, "Writing steadily, until Redis is killed");
  for (const share of INTERVALS) {
    await flushBehind(lab);
    const endsAt = Date.now() + share * flushMs;
    const writers = Object.values(subjects).map(async ({ pattern, unused, written }) => {
      do {
        const id = unused.pop() as number;
        await Promise.all([pattern.write(id, NEW_PRICE), sleep(WRITE_EVERY_MS)]);
        written.push(id);
      } while (Date.now() < endsAt);
    });
    await Promise.all(writers);
  }
  await lab.killRedis();

  return forEachKey(NAMES, async (name) => {
    const { pattern, unused, written } = subjects[name];
    const id = unused.pop() as number;
    const [last] = await Promise.allSettled([pattern.write(id, NEW_PRICE)]);
    const withoutRedis = { acknowledged: last.status === "fulfilled", saved: (await unsaved(lab, [id])) === 0 };
    return { ...costs[name], acknowledged: written.length, lost: await unsaved(lab, written), withoutRedis };
  });
}

async function unsaved({ sql }: Lab, ids: number[]): Promise<number> {
  return (await sql`SELECT FROM products WHERE id = ANY(${ids}) AND price <> ${NEW_PRICE}`).count;
}
