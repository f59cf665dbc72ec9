import type { ParametersOf } from "../../model/catalogue";
import { compare } from "../../model/compare";
import { duration, percentage } from "../../model/format";
import type { Findings } from "../../model/result";
import { labelled, takeLoads } from "../../rig/database";
import type { Lab } from "../../rig/lab";
import { keysOf, mapKeys, mean, range } from "../../rig/numbers";
import { changeUnannounced, RACES } from "./races";
import { Scene } from "./scene";

/** All timelines share this scale. */
const WATCHED_TTLS = 1.6;

export async function stalePrice(lab: Lab, { ttlMs, products }: ParametersOf<"stale-price">): Promise<Findings> {
  const names = keysOf(RACES);
  await lab.stock(names.length + products);

  lab.progress(0.2, "Running each race on a product of its own");
  const scenes = mapKeys(RACES, (name, index) => new Scene(lab, RACES[name].way, index + 1, ttlMs, name));
  const timelines = await Promise.all(
    names.map(async (name) => {
      const scene = scenes[name];
      await RACES[name].play(scene);
      await scene.finish(WATCHED_TTLS * ttlMs);
      return scene.recorder.timeline(RACES[name].name);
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
  const meanUnannouncedMs = mean(await Promise.all(unannounced));

  const share = (ms: number): string => percentage(Math.round((100 * ms) / ttlMs) / 100);
  const staleMs = mapKeys(RACES, (name) => scenes[name].recorder.staleMs);
  const loads = mapKeys(RACES, (name) => labelled(counted, name).length);
  const rows = mapKeys(RACES, (name) => ({ ms: staleMs[name], share: share(staleMs[name]), loads: loads[name] }));
  return {
    staleMs,
    loads,
    meanUnannouncedMs,
    sections: [
      {
        title: "The races",
        note:
          `The TTL is ${duration(ttlMs)}. Each race is played in its unlucky order, slowed down so that it can be seen. ` +
          "A price that the cache would serve is stale once PostgreSQL holds another.",
        charts: timelines,
        table: compare(RACES, rows).table("Way", { "Stale for, ms": "ms", "Of the TTL": "share", Loads: "loads" }),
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
