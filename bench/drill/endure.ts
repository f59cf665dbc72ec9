import { setTimeout as sleep } from "node:timers/promises";
import { TRUST_MS } from "@cho-pho/cache";
import { readPage, readPrices } from "../answers";
import { readMetric } from "../metrics";
import { addCardBuyers, auditMoney, type WithStripe } from "./cards";
import { addClients } from "./clients";
import { addDiscounts, auditDiscounts } from "./discounts";
import type { DrillOptions } from "./drill";
import { ALL_ORIGINS_DOWN, type Faults } from "./faults";
import { check, type History, OLD_PRICE, type Verdict } from "./history";
import type { Target } from "./target";
import { PAGES, PRODUCTS, Traffic } from "./traffic";

const STOCK = 1_000_000;
const RECOVERY_LIMIT_MS = 90_000;

const LEAD_MS = 250;

export interface Round extends Verdict {
  fault: string;
  recoveryMs: number;
  /** The sum of each origin's most load queries at once, since it started. */
  peakLoads: number;
}

export interface Report {
  rounds: Round[];
  total: Verdict;
  writes: { app: number; sql: number };
  orders: number;
  /** The promises that were broken. */
  failures: string[];
}

/** Resolves once every origin trusts Redis again and the edge passes prices on. */
async function recovered({ stack: { edgeUrl }, originUrls }: Target): Promise<void> {
  const signal = AbortSignal.timeout(RECOVERY_LIMIT_MS);
  const isWell = async (url: string): Promise<boolean> => {
    const { redis, fresh } = await (await fetch(`${url}/readyz`, { signal })).json();
    // A write in flight needs PostgreSQL too, and so does a price that no one has asked for.
    return redis && fresh && Boolean(await readPrices(url, [PRODUCTS + Math.ceil(performance.now())], signal));
  };
  while (!(await Promise.all([...originUrls, edgeUrl].map((url) => isWell(url).catch(() => false)))).every(Boolean)) {
    if (signal.aborted) throw new Error("The stack did not recover");
    await sleep(25);
  }
}

function takesCards(target: Target): target is Target & WithStripe {
  return "stripe" in target;
}

async function audit(target: Target, history: History, rounds: Round[], total: Verdict): Promise<string[]> {
  const { sql } = target;
  const money = takesCards(target) ? await auditMoney(target) : {};
  const stored = (await sql<{ id: string }[]>`SELECT id::text FROM orders`).map(({ id }) => id).sort();
  // Every refund of the drill restocks its whole order.
  const miscounted = await sql`
    SELECT FROM products p WHERE id <= ${PAGES} AND ${STOCK} <> stock + (
      SELECT coalesce(sum(quantity), 0) FROM order_lines JOIN orders o ON o.id = order_id
      WHERE product_id = p.id AND cancelled_at IS NULL AND refunded = 0)`;
  const promises = {
    ...money,
    ...(await auditDiscounts(sql)),
    "a stale price was served": total.stale === 0,
    "a request hung": total.hung === 0,
    "an order was lost or doubled": String(stored) === String(history.orders.toSorted()),
    "the stock does not add up": miscounted.count === 0,
    "a cached page failed while the origins were down": !rounds.find(({ fault }) => fault === ALL_ORIGINS_DOWN)
      ?.pageErrors,
  };
  return Object.entries(promises).flatMap(([failure, kept]) => (kept ? [] : failure));
}

/** Inflicts the faults in turn while clients read, write and buy, and then judges what they saw. */
export async function endure<Extra>(
  target: Target & Extra,
  faults: Faults<Extra>,
  { holdMs, onBegin }: DrillOptions,
): Promise<Report> {
  const { stack, sql } = target;
  await sql`DELETE FROM sale_prices`;
  await sql`UPDATE products SET price = ${OLD_PRICE}, stock = ${STOCK}`;
  await addDiscounts(sql);
  await sleep(TRUST_MS);
  for (let id = 1; id <= PAGES; id++) await readPage(stack.edgeUrl, id);

  const traffic = new Traffic();
  const spans: (Omit<Round, keyof Verdict> & { from: number })[] = [];
  addClients(traffic, target);
  if (takesCards(target)) addCardBuyers(traffic, target);
  try {
    // The first fault must find the caches in use.
    await sleep(TRUST_MS);
    for (const [fault, inflict] of Object.entries(faults)) {
      onBegin?.(fault);
      const from = performance.now();
      // A request belongs to the round in which it began, so those that this fault cuts short must begin in this one.
      await sleep(LEAD_MS);
      await inflict({ ...target, traffic, holdMs });
      const endedAt = performance.now();
      // A killed process may answer for a moment more.
      await sleep(50);
      await recovered(target);
      const recoveryMs = performance.now() - endedAt;
      // Long enough for anything that the fault left stale to break the promise.
      await sleep(1.5 * TRUST_MS);
      spans.push({
        fault,
        from,
        recoveryMs,
        peakLoads: await readMetric(target.originUrls, "cache_loads_in_flight_peak"),
      });
    }
  } finally {
    await traffic.stop();
  }

  const { history } = traffic;
  const written = [...history.writes.keys()];
  await sleep(TRUST_MS);
  for (let from = 0; from < written.length; from += 200) {
    await traffic.record("price", (signal) => readPrices(stack.edgeUrl, written.slice(from, from + 200), signal));
  }
  const rounds = spans.map(({ from, ...span }, n) => ({ ...span, ...check(history, from, spans[n + 1]?.from) }));
  const total = check(history);
  const app = [...history.writes.values()].filter(({ by }) => by === "app").length;
  return {
    rounds,
    total,
    writes: { app, sql: written.length - app },
    orders: history.orders.length,
    failures: await audit(target, history, rounds, total),
  };
}
