import type { Activity } from "../activity.ts";
import type { CacheConfig } from "../config.ts";
import type { Log } from "../options.ts";
import { TRUST_MS } from "../trust.ts";
import type { Worker } from "../util/loop.ts";
import { YIELD } from "./configure.ts";
import { gaveWay, type Sql } from "./connect.ts";
import { type Follower, follow, type Poll } from "./outbox.ts";
import { configureSql } from "./triggers.ts";

interface MaintenanceParts {
  pool: Sql;
  follower: Follower;
  config: CacheConfig | undefined;
  /** The relay, whose polls say what needs doing. */
  relay: { started: Promise<unknown>; latest: Poll | undefined };
  activity: Activity;
  log: Log;
}

const HEARTBEAT_MS = 10_000;

/**
 * Keeps this process's rules in force, and the triggers in line with their tables. Freshness never rests on it: until
 * it has done its work, either the triggers take their slow path or the polls report a problem.
 */
export function maintainTriggers({ pool, follower, config, relay, activity, log }: MaintenanceParts): Worker {
  let previous: Poll | undefined;
  let repairedAt = "";
  let nextHeartbeat = 0;
  let nextAttempt = 0;
  const reported: Record<string, string | null> = {};

  /** Logs a fault once. Returns whether an earlier one has just ended. */
  function report(subject: string, fault: string | null): boolean {
    const was = reported[subject];
    reported[subject] = fault;
    if (fault && fault !== was) log.warn({}, `${subject}, because ${fault}`);
    return Boolean(was) && !fault;
  }

  /** A build that starts before its `install` adds its rules beside the others, unless a restore may be under way. */
  async function addOwnRules(own: CacheConfig): Promise<void> {
    const [{ sound }] = await pool<[{ sound: boolean }]>`SELECT problem IS NULL AS sound FROM cho_pho_cache.health('')`;
    if (!sound) throw new Error("the installed ones are not in order");
    await pool.unsafe(YIELD + configureSql(own, null)).simple();
  }

  async function repair({ fingerprint }: Poll): Promise<void> {
    await pool.unsafe(`${YIELD} SELECT cho_pho_cache.repair()`).simple();
    const [{ mismatch }] = await pool<[{ mismatch: string | null }]>`
      SELECT cho_pho_cache.mismatch(${follower.definition})`;
    report("The cache's rules need updating", mismatch);
    repairedAt = fingerprint;
  }

  async function step(poll: Poll, isSteady: boolean): Promise<void> {
    const now = performance.now();
    if (now >= nextHeartbeat) {
      if (await follow(pool, follower, poll)) repairedAt = "";
      nextHeartbeat = now + HEARTBEAT_MS;
    }
    if (config && !poll.installed) {
      if (now < nextAttempt) return;
      await addOwnRules(config).catch((error) => {
        if (gaveWay(error)) throw error;
        nextAttempt = now + HEARTBEAT_MS;
        report(
          "Nothing is cached",
          `${poll.problem}, and this one was not added (${error.message}). Run "cho-pho-cache install"`,
        );
      });
      return;
    }
    if (report("Nothing is cached", poll.problem)) log.info("The triggers are in place again");
    // A restore that is under way will create the triggers itself, so they are left alone while the database changes.
    if (isSteady && repairedAt !== poll.fingerprint) await repair(poll);
  }

  return activity.loop("Maintaining the triggers", TRUST_MS, async () => {
    await relay.started;
    const poll = relay.latest;
    if (!poll || poll === previous) return;
    const isSteady = poll.fingerprint === previous?.fingerprint;
    previous = poll;
    await step(poll, isSteady).catch((error) => {
      if (!gaveWay(error)) throw error;
    });
  });
}
