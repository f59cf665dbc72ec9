import type { ReactNode } from "react";
import { LineChart } from "@/components/charts/line-chart";
import type { Axis } from "@/components/charts/scale";
import { formatDateTime } from "@/lib/platform/i18n/format";
import { describePeriod, money } from "@/lib/price-jobs/describe";
import type { PriceEvent, PriceStep } from "@/lib/price-jobs/price-history";
import { currency } from "@/lib/pricing/currency";
import { toDecimal } from "@/lib/pricing/money";
import { type Column, Table } from "./table";
import "./jobs/jobs.css";

interface Props {
  events: PriceEvent[];
  steps: PriceStep[];
  timeZone: string;
}

const HOUR_MS = 3_600_000;

/** From a little before the first move, so that years at one price do not squeeze the moves into a corner. */
function cropToChanges(steps: PriceStep[]): PriceStep[] {
  const [first, second] = steps;
  const last = steps.at(-1);
  if (!first || !second || !last) return steps;
  const margin = Math.max((+last.at - +second.at) / 8, 1000);
  const start = steps.length > 2 ? new Date(Math.max(+first.at, +second.at - margin)) : first.at;
  return [{ ...first, at: start }, ...steps.slice(1), { ...last, at: new Date(+last.at + margin) }];
}

function timeAxis(steps: PriceStep[], timeZone: string): Axis {
  const start = Number(steps[0]?.at);
  const span = Number(steps.at(-1)?.at) - start;
  const style: Intl.DateTimeFormatOptions =
    span > 72 * HOUR_MS ? { day: "numeric", month: "short" } : { timeStyle: span > HOUR_MS / 12 ? "short" : "medium" };
  const { format } = new Intl.DateTimeFormat("en-GB", { ...style, timeZone });
  return { format, ticks: [0.1, 0.5, 0.9].map((share) => start + span * share) };
}

/** A product's prices over time, as a chart and a table: jobs, sales and plain SQL alike. */
export function PriceHistory({ events, steps: all, timeZone }: Props): ReactNode {
  const steps = cropToChanges(all);
  const when = ({ at, endsAt }: PriceEvent): string =>
    endsAt ? `Sale, ${describePeriod(at, endsAt, timeZone)}` : formatDateTime(at, "en", timeZone);
  const columns: Column<PriceEvent>[] = [
    ["When", when],
    [
      "Price",
      ({ from, to }) => (
        <>
          {money(to)}
          {from !== null && <small>was {money(from)}</small>}
        </>
      ),
      "number",
    ],
    ["By", ({ jobId }) => (jobId ? <a href={`/admin/jobs/${jobId}`}>Job {jobId}</a> : "Edit or SQL"), "number"],
  ];
  return (
    <div className="stack">
      <LineChart
        title="Price history"
        x={timeAxis(steps, timeZone)}
        y={{ unit: currency().code }}
        markers={[{ x: Date.now(), label: "now" }]}
        series={[
          {
            name: "Shoppers pay",
            tone: "red",
            step: true,
            points: steps.map(({ at, price }) => [+at, Number(toDecimal(price))]),
          },
          {
            name: "List price",
            tone: "grey",
            step: true,
            dashed: true,
            points: steps.map(({ at, listPrice }) => [+at, Number(toDecimal(listPrice))]),
          },
        ]}
      />
      {events.length === 0 ? (
        <p className="muted">The price has not changed since the product was added.</p>
      ) : (
        <Table label="Price changes" className="job-rows" rows={events} columns={columns} />
      )}
    </div>
  );
}
