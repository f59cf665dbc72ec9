import type { ParametersOf } from "../../model/catalogue";
import { CATEGORIES, holdingLoads, labelled, takeLoads } from "../../rig/database";
import type { Lab } from "../../rig/lab";
import { forEachKey, keysOf, percentile, range } from "../../rig/numbers";
import type { Remote } from "../../rig/remote";
import { arrivals, play, timed } from "../../rig/time";
import { LONG_TTL_MS } from "../../ways";

export type Parameters = ParametersOf<"stampede">;
export const NAMES = { plain: "Plain cache-aside", singleFlight: "Single flight", lease: "Lease (the shop)" };
type Way = keyof typeof NAMES;

/** Mean loads for each cold key at one rate of arrivals. */
export type Steady = Record<Way | "rate" | "model", number>;

export interface Measured {
  loads: Record<Way, number>;
  slowestMs: Record<Way, number>;
  steady: Steady[];
}

const RATES = 4;

export async function run(lab: Lab, parameters: Parameters): Promise<Measured> {
  const { readers, processes, loadMs, rate, steadyLoadMs } = parameters;
  await lab.stock(CATEGORIES);
  const servers = await lab.startServers(processes);
  const open = (way: Way, loadMs: number, connections: number): Promise<unknown> =>
    Promise.all(servers.map((server) => server("open", way, { ttlMs: LONG_TTL_MS, loadMs, connections })));

  lab.progress(0.1, `${readers} readers miss one key`);
  const slowestMs = await forEachKey(NAMES, async (way) => {
    await open(way, loadMs, way === "plain" ? Math.ceil(readers / processes) : 1);
    return burst(lab, servers, way, readers);
  });
  const counted = await takeLoads(lab.sql);
  const loads = await forEachKey(NAMES, (way) => labelled(counted, way).length);

  // Room for twice the expected loads, because a queue for connections would lengthen W.
  const roomy = Math.ceil((2 * model(rate, steadyLoadMs)) / processes) + 2;
  await forEachKey(NAMES, (way) => open(way, steadyLoadMs, way === "plain" ? roomy : 3));
  const steady: Steady[] = [];
  for (const step of range(RATES)) {
    const stepRate = (rate * step) / RATES;
    lab.progress(step / (RATES + 1), `Readers arrive at ${stepRate} a second`);
    await lab.redis.flushall();
    steady.push(await stream(lab, servers, { ...parameters, rate: stepRate }));
  }
  return { loads, slowestMs, steady };
}

/** The first reader, and all who arrive while it loads. */
function model(rate: number, loadMs: number): number {
  return 1 + (rate * loadMs) / 1000;
}

function read(servers: Remote[], turn: number, way: Way, key: number): Promise<void> {
  return (servers[turn % servers.length] as Remote)("readListing", way, key);
}

/** Returns the longest wait. No load ends until every reader has asked Redis, so they miss together on any machine. */
async function burst(lab: Lab, servers: Remote[], way: Way, readers: number): Promise<number> {
  let waits: Promise<number>[] = [];
  await holdingLoads(lab.sql, () => {
    waits = range(readers).map((turn) => timed(() => read(servers, turn, way, 1)));
    return Promise.all(servers.map((server) => server("barrier")));
  });
  return percentile(await Promise.all(waits), 1) || 0;
}

/** Each trial is a cold key: a first reader, then others at random for twice the load time. */
async function stream(lab: Lab, servers: Remote[], { rate, steadyLoadMs, trials }: Parameters): Promise<Steady> {
  const startedAt = Date.now();
  const trial = (key: number): Promise<void> => {
    const first = startedAt + key * steadyLoadMs;
    const moments = [first, ...arrivals(rate, first, first + 2 * steadyLoadMs)];
    return play(moments, (turn) => Promise.all(keysOf(NAMES).map((way) => read(servers, turn, way, key))));
  };
  await Promise.all(range(trials).map(trial));
  const counted = await takeLoads(lab.sql);
  const perKey = await forEachKey(NAMES, (way) => labelled(counted, way).length / trials);
  return { rate, model: model(rate, steadyLoadMs), ...perKey };
}
