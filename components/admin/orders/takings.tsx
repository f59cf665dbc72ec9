import type { ReactNode } from "react";
import { LineChart, type Point } from "@/components/charts/line-chart";
import type { Takings, Totals } from "@/lib/admin/orders/takings";
import { formatNumber } from "@/lib/platform/i18n/format";
import { currency } from "@/lib/pricing/currency";
import { formatMoney, toDecimal } from "@/lib/pricing/money";
import { Facts } from "../jobs/cache-effects";
import "../jobs/jobs.css";

const DAY = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });

export function TakingsPanel({ totals: { count, total, tax, refunded, unpaid }, days }: Takings): ReactNode {
  const money = (amount: number): ReactNode => <b>{formatMoney(amount, "en")}</b>;
  const facts = {
    "Orders, without cancelled": <b>{formatNumber(count, "en")}</b>,
    Takings: money(total),
    "Tax in them": money(tax),
    Refunds: money(refunded),
    "After refunds": money(total - refunded),
    "Still to come in": money(unpaid),
  };
  const points = (name: keyof Totals): Point[] =>
    days.map((day) => [Date.parse(day.date), Number(toDecimal(day[name]))]);
  const step = Math.ceil((days.length - 1) / 3);
  return (
    <section className="panel stack">
      <Facts facts={facts} />
      {days.length > 1 && (
        <LineChart
          title="Takings by day"
          height={120}
          x={{ format: DAY.format, ticks: days.filter((_, at) => at % step === 0).map(({ date }) => Date.parse(date)) }}
          y={{ unit: currency().code }}
          series={[
            { name: "Takings", tone: "green", points: points("total") },
            { name: "Refunds", tone: "red", dashed: true, points: points("refunded") },
          ]}
        />
      )}
    </section>
  );
}
