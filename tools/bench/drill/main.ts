import { parseArgs } from "node:util";
import { hardware, ms, table, whole } from "../report";
import { drillFailover, drillFaults } from "./drill";

const { values } = parseArgs({ options: { edge: { type: "string", default: "embedded" } } });
const HOLD_MS = 6000;

console.error(`Running the drill behind the ${values.edge} edge. It takes about two minutes.`);
const { rounds, total, writes, orders, failures, control } = await drillFaults(HOLD_MS, values.edge);
const failover = await drillFailover(values.edge);
failures.push(...failover.failures);
const rows = [...rounds, ...failover.rounds].map((round) => ({
  fault: round.fault,
  "stale prices": round.stale,
  "worst staleness": ms(round.worstStalenessMs),
  "marked unconfirmed": whole(round.unconfirmed),
  "failed requests": round.errors,
  "failed pages": round.pageErrors,
  "slowest request": ms(round.slowestMs),
  "peak loads": round.peakLoads,
  recovery: ms(round.recoveryMs),
}));
if (control.stale === 0) failures.push("the checker did not catch plain cache-aside");

console.log(`${hardware()}

${table(rows)}

${whole(total.prices)} prices read; ${writes.app} writes by price jobs and ${writes.sql} by plain SQL; ${orders} orders.
Plain cache-aside, through the old snapshot: ${whole(control.stale)} stale prices, the worst by ${ms(control.worstStalenessMs)}.
${failures.length > 0 ? `FAILED: ${failures.join("; ")}.` : "Every promise held."}`);
process.exitCode = failures.length > 0 ? 1 : 0;
