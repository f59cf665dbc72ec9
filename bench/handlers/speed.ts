import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { startInstance } from "@/bench/example/apps";
import { withCleanUp } from "@/lib/system/clean-up";
import { step } from "@/lib/system/progress";
import { median, ms, times, whole } from "../report";
import { type Load, wrk } from "../wrk";
import { type Contender, read, warm } from "./contenders";

export interface Effort {
  rounds: number;
  /** How many entries the large invalidation names. */
  entries: number;
}

type Running = Contender & { url: string };

const ROUND_SECONDS = 2;
/** V8 is still optimising Next.js for the first several seconds of load on a route. */
const WARM_SECONDS = 4;
const FILL_LIMIT_MS = 90_000;

const URLS = 200;

const spread = (pathOf: (n: number) => string): string[] => Array.from({ length: URLS }, (_, n) => pathOf(n));
const PAGES = spread((n) => `/posts/page-${n}`);

async function revalidations({ url }: Running): Promise<string[]> {
  const lines: string[] = [];
  for (const path of PAGES) lines.push(`${path} ${(await fetch(url + path, { method: "HEAD" })).headers.get("etag")}`);
  return lines;
}

const scripts = async ({ url }: Running): Promise<string[]> => [
  ...new Set((await read(url + PAGES[0])).match(/\/_next\/static\/[^"\\]+\.js/g)),
];

/** Each row's requests, as lines of visits.lua. */
const ROUTES: Record<string, (one: Running) => string[] | Promise<string[]>> = {
  "A cached page": () => PAGES,
  "Its RSC payload": () => PAGES.map((path) => `${path}?_rsc`),
  "A 304": revalidations,
  "A static route handler": () => spread((n) => `/feeds/feed-${n}`),
  "The page's scripts": scripts,
  "A cached page behind a proxy": () => spread((n) => `/guarded/page-${n}`),
  "A dynamic route, 1 cached read": () => spread((n) => `/api/reads/1?first=${n}`),
  "A dynamic route, 20 cached reads": () => spread((n) => `/api/reads/20?first=${n}`),
};

/** Each one's median rate, and its ratio to the first one's. They take turns, after a round to warm up. */
async function race(all: Running[], rounds: number, measure: (one: Running) => Promise<number>): Promise<string[]> {
  const rates = new Map(all.map((one) => [one, [] as number[]]));
  for (let round = 0; round <= rounds; round++) {
    // The order alternates, so that a drift in the machine's speed favours nobody.
    for (const one of round % 2 ? all : all.toReversed()) rates.get(one)?.push(await measure(one));
  }
  const medians = [...rates.values()].map((measured) => median(measured.slice(1)));
  return medians.map((rate, n) => (n === 0 ? whole(rate) : `${whole(rate)} (${times(rate / (medians[0] as number))})`));
}

async function raceRoute(all: Running[], rounds: number, linesOf: (typeof ROUTES)[string]): Promise<string[]> {
  const visits = new Map<Running, string[][]>();
  for (const one of all) {
    const lines = await linesOf(one);
    const urls = lines.map((line) => one.url + line.split(" ")[0]);
    assert(await warm(one, urls), `${one.name} does not cache ${lines[0]}`);
    visits.set(
      one,
      lines.map((line) => [line]),
    );
  }
  const loadOf = (one: Running): Load => ({ url: one.url, visits: visits.get(one) ?? [] });
  for (const one of all) await wrk(loadOf(one), WARM_SECONDS);
  const before = all.map(({ source }) => source.loads());
  const cells = await race(all, rounds, async (one) => {
    const { perSecond } = await wrk(loadOf(one), ROUND_SECONDS);
    // The requests that wrk left unanswered must not run into the next handler's turn.
    await read(`${one.url}/api/reads/1`);
    return perSecond;
  });
  return all.map(({ source }, n) => {
    const loads = source.loads() - (before[n] as number);
    return `${cells[n]}${loads > 0 ? `, with ${whole(loads)} misses` : ""}`;
  });
}

/** Has the instance call its handler directly. The actions are in site/app/api/handler. */
async function atHandler({ url, name }: Running, action: string, job: object): Promise<number> {
  const body = JSON.stringify({ action, first: 0, bytes: 100, ...job });
  const response = await fetch(`${url}/api/handler`, { method: "POST", body });
  assert(response.ok, `${name} failed to ${action}`);
  return response.json();
}

async function raceHandlers(all: Running[], rounds: number): Promise<string[]> {
  const job = { tag: "read", count: 1000, bytes: 1000, seconds: 0.5 };
  for (const one of all) await atHandler(one, "fill", job);
  return race(all, rounds, (one) => atHandler(one, "read", job));
}

/** In many requests, as a site's entries are made. */
async function fill(one: Running, tag: string, count: number): Promise<void> {
  const deadline = Date.now() + FILL_LIMIT_MS;
  for (let first = 0; first < count; first += 500) {
    assert(Date.now() < deadline, `stored only ${whole(first)} in ${FILL_LIMIT_MS / 1000} s`);
    await atHandler(one, "fill", { tag, first, count: Math.min(500, count - first) });
  }
}

/** In all databases, because one peer uses the second. */
const countKeys = (keyspace: string): number =>
  [...keyspace.matchAll(/keys=(\d+)/g)].reduce((sum, [, keys]) => sum + Number(keys), 0);

/** The time counts only if the first entries were hits before it, and are misses after it. */
async function timeInvalidation(one: Running, tag: string): Promise<number> {
  const sample = { tag, count: 10 };
  assert((await atHandler(one, "hits", sample)) === 10, "did not keep its entries");
  const took = await atHandler(one, "invalidate", { tag });
  assert((await atHandler(one, "hits", sample)) === 0, "still serves what it invalidated");
  return took;
}

async function invalidateFew(one: Running): Promise<string> {
  const timings: number[] = [];
  for (let n = 0; n < 9; n++) {
    await fill(one, `few${n}`, 10);
    await sleep(20);
    timings.push(await timeInvalidation(one, `few${n}`));
  }
  return ms(median(timings));
}

/** The rows of the table, each with a cell for every handler, on one instance each. */
export function measureSpeed(contenders: Contender[], { rounds, entries }: Effort): Promise<Record<string, string[]>> {
  return withCleanUp(async (defer) => {
    const all = await Promise.all(
      contenders.map(async (one) => ({ ...one, url: await startInstance(one, "/api/reads/1", defer) })),
    );
    /** A handler that cannot do a row gets the reason as its cell. */
    async function inTurn(measure: (one: Running) => Promise<string>): Promise<string[]> {
      const cells: string[] = [];
      for (const one of all) cells.push(await measure(one).catch(({ message }: Error) => message));
      return cells;
    }
    const rows: Record<string, string[]> = {};
    const add = async (name: string, measure: () => Promise<string[]>) => (rows[name] = await step(name, measure));

    for (const [name, lines] of Object.entries(ROUTES)) await add(name, () => raceRoute(all, rounds, lines));
    await add("Reads a second at the handler", () => raceHandlers(all, rounds));
    await add("Invalidating a tag on 10 entries", () => inTurn(invalidateFew));
    await add(`Invalidating a tag on ${whole(entries)} entries`, async () => {
      const fills = new Map(all.map((one) => [one, fill(one, "many", entries)]));
      await Promise.allSettled(fills.values());
      await sleep(1000);
      return inTurn(async (one) => {
        await fills.get(one);
        const keys = one.redis ? countKeys(await one.redis.client.info("keyspace")) : entries;
        const shortfall = keys < entries ? `, with only ${whole(keys)} keys in Redis` : "";
        return ms(await timeInvalidation(one, "many")) + shortfall;
      });
    });
    return rows;
  });
}
