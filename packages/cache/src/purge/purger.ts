import type { Activity } from "../activity.ts";
import { EVERYTHING } from "../config.ts";
import { edgeTag } from "../http/tags.ts";
import type { Log } from "../options.ts";
import { plainTag } from "../stale-tags.ts";
import type { Worker } from "../util/loop.ts";
import type { Edge } from "./edges.ts";
import { backoffMs, type PlanLimits, planBatches } from "./plan.ts";
import type { FollowUp, PurgeQueue, QueuedPurge } from "./queue.ts";
import { PurgeRefused, sendPurge } from "./send.ts";

/**
 * A lease and a poll together stay well within the two seconds that a change may take to reach an edge. A request may
 * take longer than that, so its sender keeps renewing the lease, and only a dead or frozen one loses it.
 */
const LEASE_MS = 800;
const RENEW_MS = 200;
const POLL_MS = 200;
/** The wait before a purge is sent again. It outlasts a render, so a page that was being fetched has been stored. */
const REPEAT_MS = 1200;
/** During a deploy, processes may differ on which edges there are, so an edge is not forgotten at once. */
const UNUSED_SECONDS = 90;

/** Drains the purge queue, with a loop for each edge so that a dead one holds up no other. */
export class Purger {
  readonly urls: string[];
  readonly #limits: PlanLimits;
  #workers: Worker[] = [];
  /** An idle process goes on until what it has put back into the queue has fallen due. */
  #owedUntil = 0;

  constructor(
    private readonly queue: PurgeQueue,
    private readonly edges: Edge[],
    limits: PlanLimits,
    private readonly log: Log,
  ) {
    this.urls = edges.map(({ url }) => url);
    this.#limits = { ...limits, allPagesTag: edgeTag(limits.allPagesTag) };
  }

  start(activity: Activity): void {
    const { queue, edges, urls } = this;
    const owes = (): boolean => performance.now() < this.#owedUntil;
    if (edges.length === 0) return;
    this.#workers = [
      activity.loop("Registering edges", (UNUSED_SECONDS * 1000) / 3, () => queue.keep(urls, UNUSED_SECONDS)),
      ...edges.map((edge) =>
        activity.loop(`Purging ${new URL(edge.url).host}`, POLL_MS, () => this.#drain(edge), owes),
      ),
    ];
  }

  async purge(tags: readonly string[]): Promise<void> {
    if (tags.length > 0) await this.queue.add(this.urls, tags);
    this.wake();
  }

  /** Says that there is something new in the queue. */
  wake(): void {
    for (const worker of this.#workers.slice(1)) worker.wake();
  }

  async stop(): Promise<void> {
    await Promise.all(this.#workers.map((worker) => worker.stop()));
  }

  async #drain(edge: Edge): Promise<void> {
    const claimed = await this.queue.claim(edge.url, LEASE_MS);
    if (claimed.length === 0) return;
    const renewal = setInterval(() => this.queue.extend(edge.url, claimed, LEASE_MS).catch(() => {}), RENEW_MS);
    const followUps = await this.#send(edge, claimed).finally(() => clearInterval(renewal));
    const left = followUps.filter(({ tags }) => tags.length > 0);
    for (const { inMs } of left) this.#owedUntil = Math.max(this.#owedUntil, performance.now() + inMs + LEASE_MS);
    await this.queue.settle(edge.url, claimed, left);
  }

  /** Sends the claimed purges until one fails, and returns what must go back into the queue. */
  async #send(edge: Edge, claimed: readonly QueuedPurge[]): Promise<FollowUp[]> {
    const { allPagesTag } = this.#limits;
    const plan = (tags: string[]): string[][] => planBatches(edge, tags, this.#limits);
    const tagsOf = (repeat: boolean): string[] =>
      claimed
        .flatMap((purge) => (purge.repeat === repeat ? purge.tags : []))
        .map((tag) => (tag === EVERYTHING ? allPagesTag : edgeTag(plainTag(tag))));
    const [first, repeated] = [tagsOf(false), tagsOf(true)];
    const sent = new Set<string>();
    const isDone = (tag: string): boolean => sent.has(tag) || sent.has(allPagesTag);
    const followUps: FollowUp[] = [];
    let coversInFlight = true;

    try {
      for (const batch of plan([...first, ...repeated])) {
        ({ coversInFlight } = await sendPurge(edge, batch));
        for (const tag of batch) sent.add(tag);
      }
    } catch (error) {
      const failures = claimed.reduce((most, { attempts }) => Math.max(most, attempts), 0);
      const inMs = Math.max(backoffMs(edge, failures), error instanceof PurgeRefused ? error.waitMs : 0);
      const left = (tags: string[]): string[] => plan(tags.filter((tag) => !isDone(tag))).flat();
      followUps.push({ tags: left(first), repeat: false, attempts: failures + 1, inMs });
      followUps.push({ tags: left(repeated), repeat: true, attempts: failures + 1, inMs });
      // Only the first failure of an outage is logged.
      if (failures === 0) this.log.warn({ err: error }, `A purge of ${edge.url} failed, and will be tried again`);
    }
    // A page that was being fetched during the purge may be stored after it, unless the edge sees to those too.
    return [
      ...followUps,
      { tags: coversInFlight ? [] : first.filter(isDone), repeat: true, attempts: 0, inMs: REPEAT_MS },
    ];
  }
}
