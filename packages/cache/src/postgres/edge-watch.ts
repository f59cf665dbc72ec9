import { hash } from "node:crypto";
import type { Activity } from "../activity.ts";
import type { Log } from "../options.ts";
import type { Feed } from "../redis/feed.ts";
import { TRUST_MS } from "../trust.ts";
import { loop, type Worker } from "../util/loop.ts";
import type { Sql } from "./connect.ts";
import type { Follower } from "./outbox.ts";

const LEASE_MS = 3000;
const RENEW_MS = 1000;

/**
 * Edges serve pages while the app is idle, so one idle process keeps polling for changes. It holds a lease, and the
 * others ask for that only when it is due to end, or when its holder has said goodbye.
 */
export function watchForEdges(sql: Sql, follower: Follower, feed: Feed, activity: Activity, log: Log): Worker {
  const name = hash("sha256", JSON.stringify({ ...follower, edges: follower.edges.toSorted() }));
  let holder = "";
  let gone = "";
  let askAt = 0;

  async function ask(): Promise<void> {
    if (!activity.idle || performance.now() < askAt) return;
    // A process that cannot tell whether another is watching must watch.
    const [lease] = await sql<{ holder: string; leftMs: number }[]>`
      SELECT holder, extract(epoch FROM ends_at - now())::float8 * 1000 AS "leftMs"
      FROM cho_pho_cache.take_watch(${name}, ${feed.member}, ${gone}, ${LEASE_MS})`.catch((error) => {
      activity.watch(true);
      throw error;
    });
    holder = lease?.holder ?? "";
    activity.watch(holder === feed.member);
    askAt = performance.now() + (holder === feed.member ? RENEW_MS : (lease?.leftMs ?? 0));
  }

  const worker = loop(log, "Watching for the edges", RENEW_MS / 4, ask, {
    graceMs: TRUST_MS,
    rests: () => !activity.idle,
  });
  function askNow(): void {
    askAt = 0;
    worker.wake();
  }
  activity.onIdle = askNow;
  feed.onGoodbye = (member) => {
    if (member !== holder) return;
    gone = member;
    askNow();
  };
  return worker;
}
