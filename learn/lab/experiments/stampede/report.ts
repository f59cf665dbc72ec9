import { count, duration, figure } from "../../model/format";
import type { Findings, Lines } from "../../model/result";
import { keysOf } from "../../rig/numbers";
import { type Measured, NAMES, type Parameters, type Steady } from "./run";

const TONES = { plain: "red", singleFlight: "ochre", lease: "green" } as const;

export function report({ loads, slowestMs, steady }: Measured, parameters: Parameters): Findings & Measured {
  const { readers, processes, loadMs, rate, steadyLoadMs, trials } = parameters;
  const ways = keysOf(NAMES);
  const top = steady.at(-1) as Steady;
  const points = (column: keyof Steady): Lines["series"][number]["points"] =>
    steady.map((row) => [row.rate, row[column]]);
  return {
    loads,
    slowestMs,
    steady,
    sections: [
      {
        title: "One burst",
        note: `${count(readers, "reader")} on ${count(processes, "server")} miss one key together. Its load takes ${duration(loadMs)}.`,
        charts: [
          {
            kind: "bars",
            title: "Loads counted in PostgreSQL",
            bars: ways.map((way) => ({ name: NAMES[way], value: loads[way], tone: TONES[way] })),
          },
        ],
        table: {
          columns: ["Way", "Loads", "Longest wait, ms"],
          rows: ways.map((way) => [NAMES[way], loads[way], slowestMs[way]]),
        },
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
              ...ways.map((way) => ({ name: NAMES[way], tone: TONES[way], points: points(way) })),
            ],
          },
        ],
        table: {
          columns: ["λ", "Model 1 + λW", ...ways.map((way) => NAMES[way])],
          rows: steady.map((row) => [row.rate, row.model, ...ways.map((way) => row[way])]),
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
