import type { ParametersOf } from "../../model/catalogue";
import type { Timeline } from "../../model/result";
import { labelled, takeLoads } from "../../rig/database";
import type { Lab } from "../../rig/lab";
import { forEachKey, keysOf, mean, range } from "../../rig/numbers";
import { changeUnannounced, RACES } from "./races";
import { Scene } from "./scene";

export type Parameters = ParametersOf<"stale-price">;
type RaceName = keyof typeof RACES;

export interface Measured {
  /** How long Redis held a price that PostgreSQL no longer did. */
  staleMs: Record<RaceName, number>;
  loads: Record<RaceName, number>;
  /** With no invalidation, over changes spread evenly through a key's life. */
  meanUnannouncedMs: number;
  timelines: Timeline[];
}

const WATCHED_TTLS = 1.6;

export async function run(lab: Lab, { ttlMs, products }: Parameters): Promise<Measured> {
  const names = keysOf(RACES);
  await lab.stock(names.length + products);
  // A write waits for up to a second while the cache's epoch is new, so that second passes before anything is timed.
  await lab.shop.cache.settle();

  lab.progress(0.2, "Running each race on a product of its own");
  const scenes = await forEachKey(RACES, (name, index) => new Scene(lab, RACES[name].way, index + 1, ttlMs, name));
  const timelines = await Promise.all(
    names.map(async (name) => {
      const scene = scenes[name];
      await RACES[name].play(scene);
      await scene.finish();
      await scene.watchUntil(WATCHED_TTLS * ttlMs);
      return scene.recorder.timeline(RACES[name].title);
    }),
  );
  const counted = await takeLoads(lab.sql);

  lab.progress(0.65, `Changing ${products} prices with no invalidation`);
  const unannounced = range(products).map(async (turn) => {
    const scene = new Scene(lab, "plain", names.length + turn, ttlMs, "average");
    await changeUnannounced(scene, (turn - 0.5) / products);
    await scene.finish();
    return scene.recorder.staleMs;
  });

  return {
    staleMs: await forEachKey(RACES, (name) => scenes[name].recorder.staleMs),
    loads: await forEachKey(RACES, (name) => labelled(counted, name).length),
    meanUnannouncedMs: mean(await Promise.all(unannounced)),
    timelines,
  };
}
