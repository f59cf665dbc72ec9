import { parseArgs } from "node:util";
import { hardware, ms, table, whole } from "../report";
import { type DrillOptions, STAGES } from "./drill";
import { drillOverload, RECOVERY_MS, SHOPPER_STEPS, SLOW_MS } from "./overload";

interface Outcome {
  rows: object[];
  notes: string[];
  failures: string[];
}

async function faultTable(options: DrillOptions): Promise<Outcome> {
  const reports = [];
  for (const stage of Object.values(STAGES)) reports.push(await stage(options));
  const done = reports.filter((report) => report !== undefined);
  const sum = (figure: (report: (typeof done)[number]) => number): string =>
    whole(done.reduce((total, report) => total + figure(report), 0));
  const failures = done.flatMap((report) => report.failures);
  const notes = [
    `${sum(({ total }) => total.prices)} prices read; ${sum(({ writes }) => writes.app)} writes by price jobs and ` +
      `${sum(({ writes }) => writes.sql)} by plain SQL; ${sum(({ orders }) => orders)} orders.`,
  ];
  for (const { control } of done) {
    if (!control) continue;
    const { stale, worstStalenessMs } = control;
    notes.push(
      `Plain cache-aside, through the old snapshot: ${whole(stale)} stale prices, the worst by ${ms(worstStalenessMs)}.`,
    );
    if (stale === 0) failures.push("the checker did not catch plain cache-aside");
  }
  const rows = done
    .flatMap(({ rounds }) => rounds)
    .map((round) => ({
      fault: round.fault,
      "stale prices": round.stale,
      "worst staleness": ms(round.worstStalenessMs),
      "marked unconfirmed": whole(round.unconfirmed),
      "failed requests": round.errors,
      "failed pages": round.pageErrors,
      "slowest request": ms(round.slowestMs),
      "slowest price at the edge": ms(round.slowestEdgePriceMs),
      "peak loads": round.peakLoads,
      recovery: ms(round.recoveryMs),
    }));
  return { rows, notes, failures };
}

async function overloadTable(options: DrillOptions, catalogSize: number): Promise<Outcome> {
  const overloads = await drillOverload({ ...options, catalogSize, watchMs: RECOVERY_MS });
  const rows = overloads.map(({ load, steps, failed, answers, peakBytes, recoveryMs }) => ({
    load,
    ...Object.fromEntries(SHOPPER_STEPS.map((step) => [`${step} p99`, ms(steps[step].p99Ms)])),
    failures: `${failed} of ${whole(Object.values(steps).reduce((sum, { requests }) => sum + requests, 0))}`,
    "peak memory": `${whole(peakBytes / 2 ** 20)} MB`,
    recovery: ms(recoveryMs),
    "the load's own answers": Object.entries(answers)
      .map(([status, count]) => `${status}: ${whole(count)}`)
      .join("; "),
  }));
  const failures = overloads.flatMap(({ load, steps, failed, harm, recoveryMs }) =>
    [
      failed > 0 && "a shopper's request failed",
      // A step that no shopper reached has no p99, and counts as slow.
      ...SHOPPER_STEPS.map((step) => !(steps[step].p99Ms < SLOW_MS) && `${step} was slow`),
      recoveryMs > RECOVERY_MS && "recovery was slow",
      harm,
    ].flatMap((failure) => (failure ? `${failure} (${load})` : [])),
  );
  return { rows, notes: [`One origin and ${whole(catalogSize)} products.`], failures };
}

const { values } = parseArgs({
  options: {
    edge: { type: "string", default: "embedded" },
    overload: { type: "boolean" },
    only: { type: "string" },
    seconds: { type: "string" },
    products: { type: "string", default: "48000" },
  },
});
const seconds = Number(values.seconds ?? (values.overload ? 10 : 5));
if (!(seconds >= 1 && seconds <= 20)) throw new Error("--seconds must be from 1 to 20");
const options = {
  edge: values.edge,
  holdMs: 1000 * seconds,
  only: new RegExp(values.only ?? "", "i"),
  onBegin: console.error,
};

console.error(`Running the drill behind the ${values.edge} edge. A whole table takes under three minutes.`);
const { rows, notes, failures } = await (values.overload
  ? overloadTable(options, Number(values.products))
  : faultTable(options));
if (rows.length === 0) throw new Error(`No row of this table has a name that matches "${values.only}"`);
const verdict = failures.length > 0 ? `FAILED: ${failures.join("; ")}.` : "Every promise held.";
console.log([hardware(), "", table(rows), "", ...notes, verdict].join("\n"));
process.exitCode = failures.length > 0 ? 1 : 0;
