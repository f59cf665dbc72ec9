import { tags as named } from "@/lib/catalog/tags";
import { loop, type Worker } from "@/lib/loop";
import type { Shop } from "@/lib/origin/services";
import { configuredEdges, type Edge } from "./edges";
import { backoffMs, planBatches } from "./plan";
import { type Claim, claimPurges, dropStrayPurges, enqueuePurge, type Sequel, settlePurges } from "./queue";
import { PurgeRefused, sendPurge } from "./send";

/** A lease and a poll together stay well within the two seconds that a change may take to reach an edge. */
const LEASE_MS = 800;
const POLL_MS = 200;
/** Longer than a render, and than the second that an origin may take to learn of a new cache epoch. */
const REPEAT_MS = 1200;
const STRAY_SECONDS = 60;

/** Drains the purge queue, with a loop for each edge so that a dead one holds up no other. */
export function startPurger(shop: Shop): Worker {
  const { log, sql, settings } = shop;
  const edges = configuredEdges(settings);
  const urls = edges.map(({ url }) => url);
  const purgers = edges.map((edge) => loop(log, `purging ${new URL(edge.url).host}`, POLL_MS, purgeStep(shop, edge)));
  const sweeper = loop(log, "sweeping purges", STRAY_SECONDS * 1000, () => dropStrayPurges(sql, urls, STRAY_SECONDS));
  function wake(): void {
    for (const purger of purgers) purger.wake();
  }
  shop.relay.onPurgeQueued = wake;
  return {
    wake,
    async stop() {
      await Promise.all([...purgers, sweeper].map((worker) => worker.stop()));
    },
  };
}

/** Purges by hand. Changes to the catalogue need no call: triggers announce them. */
export async function purge(shop: Shop, tags: readonly string[]): Promise<void> {
  await enqueuePurge(shop.sql, shop.settings, tags);
  shop.relay.onPurgeQueued();
}

function purgeStep(shop: Shop, edge: Edge): () => Promise<void> {
  return async () => {
    const claims = await claimPurges(shop.sql, edge.url, LEASE_MS);
    if (claims.length > 0) await settlePurges(shop.sql, claims, await carryOut(shop, edge, claims));
  };
}

/** Sends the claimed purges until one fails, and returns what must go back into the queue. */
async function carryOut({ settings, log }: Shop, edge: Edge, claims: readonly Claim[]): Promise<Sequel[]> {
  const plan = (tags: string[]): string[][] => planBatches(edge, tags, settings.PAGE_TTL + settings.PAGE_SWR);
  const first = claims.flatMap(({ tags, repeat }) => (repeat ? [] : tags));
  const repeated = claims.flatMap(({ tags, repeat }) => (repeat ? tags : []));
  const sent = new Set<string>();
  const isDone = (tag: string): boolean => sent.has(tag) || sent.has(named.everything);
  const sequels: Sequel[] = [];
  let fenced = true;

  try {
    for (const batch of plan([...first, ...repeated])) {
      ({ fenced } = await sendPurge(edge, batch));
      for (const tag of batch) sent.add(tag);
    }
  } catch (error) {
    const failures = claims.reduce((most, { attempts }) => Math.max(most, attempts), 0);
    const inMs = Math.max(backoffMs(edge, failures), error instanceof PurgeRefused ? error.waitMs : 0);
    const left = (tags: string[]): string[] => plan(tags.filter((tag) => !isDone(tag))).flat();
    sequels.push({ tags: left(first), repeat: false, attempts: failures + 1, inMs });
    sequels.push({ tags: left(repeated), repeat: true, attempts: failures + 1, inMs });
    // One line an outage, not one a try.
    if (failures === 0) log.warn({ err: error, edge: edge.url }, "a purge failed, and will be tried again");
  }
  const unsure = first.filter((tag) => isDone(tag) && (!fenced || tag === named.everything));
  return [...sequels, { tags: unsure, repeat: true, attempts: 0, inMs: REPEAT_MS }];
}
