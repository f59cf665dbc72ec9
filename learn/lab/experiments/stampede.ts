import type { ParametersOf } from "../model/catalogue";
import { compare } from "../model/compare";
import { count, duration, figure } from "../model/format";
import type { Findings } from "../model/result";
import { CATEGORIES, labelled, takeLoads } from "../rig/database";
import type { Lab } from "../rig/lab";
import { forEachKey, keysOf, mapKeys, percentile, range } from "../rig/numbers";
import type { Remote } from "../rig/remote";
import { arrivals, play, timed } from "../rig/time";
import { LONG_TTL_MS } from "../ways";

type Parameters = ParametersOf<"stampede">;
const NAMES = { plain: "Plain cache-aside", singleFlight: "Single flight", lease: "Lease (the shop)" };
type Way = keyof typeof NAMES;

/** Mean loads for each cold key at one rate of arrivals. */
type Steady = Record<Way | "rate" | "model", number>;

interface Measured {
  loads: Record<Way, number>;
  slowestMs: Record<Way, number>;
  steady: Steady[];
}

const RATES = 4;

export async function stampede(lab: Lab, parameters: Parameters): Promise<Findings> {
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
  const loads = mapKeys(NAMES, (way) => labelled(counted, way).length);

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
  return report({ loads, slowestMs, steady }, parameters);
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
  await lab.sql.begin(async (tx) => {
    // `count_load` waits for this lock.
    await tx`SELECT pg_advisory_xact_lock(1)`;
    waits = range(readers).map((turn) => timed(() => read(servers, turn, way, 1)));
    await Promise.all(servers.map((server) => server("barrier")));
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
  const perKey = mapKeys(NAMES, (way) => labelled(counted, way).length / trials);
  return { rate, model: model(rate, steadyLoadMs), ...perKey };
}

export function report(measured: Measured, parameters: Parameters): Findings {
  const { readers, processes, loadMs, rate, steadyLoadMs, trials } = parameters;
  const { loads, slowestMs, steady } = measured;
  const top = steady.at(-1) as Steady;
  const points = (column: keyof Steady): [number, number][] => steady.map((row) => [row.rate, row[column]]);
  const ways = compare(
    NAMES,
    mapKeys(NAMES, (way) => ({ loads: loads[way], slowestMs: slowestMs[way], points: points(way) })),
  );
  return {
    ...measured,
    sections: [
      {
        title: "One burst",
        note: `${count(readers, "reader")} on ${count(processes, "server")} miss one key together. Its load takes ${duration(loadMs)}.`,
        charts: [ways.bars("Loads counted in PostgreSQL", "loads")],
        table: ways.table("Way", { Loads: "loads", "Longest wait, ms": "slowestMs" }),
      },
      {
        title: "Steady arrivals",
        note: `Readers arrive at random at rate λ, and a load takes W = ${duration(steadyLoadMs)}. Each point is the mean of ${count(trials, "cold key")}.`,
        charts: [
          {
            kind: "lines",
            title: "Loads for one cold key",
            x: { label: "readers a second" },
            y: {},
            series: [
              { name: "Model 1 + λW", tone: "grey", dashed: true, points: points("model") },
              ...ways.series("points"),
            ],
          },
        ],
        table: {
          columns: ["λ", "Model 1 + λW", ...Object.values(NAMES)],
          rows: steady.map((row) => [row.rate, row.model, ...keysOf(NAMES).map((way) => row[way])]),
        },
      },
    ],
    paragraph:
      `${count(readers, "reader")} missed one key together. PostgreSQL counted ${count(loads.plain, "load")} under plain ` +
      `cache-aside, where every reader that misses loads; ${figure(loads.singleFlight)} under single flight, where only ` +
      `readers in one process share a load; and ${figure(loads.lease)} under a lease, which lives in Redis where every ` +
      `process sees it. A stampede needs no burst: whoever arrives during the first load misses too. At ${rate} readers ` +
      `a second and ${duration(steadyLoadMs)} a load, 1 + λW predicts ${count(top.model, "load")} a cold key. Plain ` +
      `cache-aside made ${figure(top.plain)}, and the lease ${figure(top.lease)}.`,
  };
}
