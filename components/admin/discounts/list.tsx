import type { ReactNode } from "react";
import { EmptyState } from "@/components/empty-state";
import type { AdminDiscount } from "@/lib/admin/discounts/read";
import { formatMoney } from "@/lib/pricing/money";
import { type Column, Table } from "../table";

const STATUSES = {
  scheduled: ["info", "Scheduled"],
  active: ["good", "Active"],
  spent: ["warn", "Used up"],
  ended: ["", "Ended"],
};

const money = (amount: number): string => formatMoney(amount, "en");

function describe({ percent, amount, minTotal, categories, oncePerShopper }: AdminDiscount): string {
  const parts = [
    percent ? `${percent}% off` : amount ? `${money(amount)} off` : "Free delivery",
    categories && `in ${categories.join(", ") || "categories that have been removed"}`,
    minTotal && `from ${money(minTotal)}`,
    oncePerShopper && "once a shopper",
  ];
  return parts.filter(Boolean).join(" · ");
}

function Status({ status }: AdminDiscount): ReactNode {
  const [tone, label] = STATUSES[status];
  return <span className={`badge ${tone}`}>{label}</span>;
}

const RESULTS: Column<AdminDiscount>[] = [
  ["Uses", ({ uses, maxUses }) => (maxUses ? `${uses} of ${maxUses}` : uses), "number"],
  ["Takings", ({ takings }) => money(takings), "number"],
  ["Taken off", ({ discounted }) => money(discounted), "number"],
];
const COUNTED = "Cancelled orders are not counted. Takings are the orders' totals, less refunds.";

export function DiscountList({ discounts, next }: { discounts: AdminDiscount[]; next: number | null }): ReactNode {
  const link = (discount: AdminDiscount): ReactNode => (
    <>
      <a href={`/admin/discounts/${discount.id}`}>{discount.code}</a> <Status {...discount} />
    </>
  );
  return (
    <div className="stack">
      <div className="row spread">
        <h1>Discounts</h1>
        <a className="button primary" href="/admin/discounts/new">
          New discount
        </a>
      </div>
      {discounts.length === 0 ? (
        <EmptyState title="No discount codes yet">
          <p>A code takes off a percentage, an amount or the delivery, and changes no public price.</p>
        </EmptyState>
      ) : (
        <div className="panel stack">
          <Table label="Discounts" rows={discounts} columns={[["Code", link], ...RESULTS, ["Gives", describe]]} />
          <p className="muted small">{COUNTED}</p>
        </div>
      )}
      {next && <a href={`/admin/discounts?before=${next}`}>Older discounts</a>}
    </div>
  );
}

export function DiscountSummary({ discount, links }: { discount: AdminDiscount; links: string[] }): ReactNode {
  return (
    <section className="panel stack">
      <p>
        <Status {...discount} /> {describe(discount)}
      </p>
      <Table label="Results" rows={[discount]} columns={RESULTS} />
      <div className="field">
        <span>Campaign link</span>
        {links.map((link) => (
          <input key={link} aria-label="Campaign link" value={link} readOnly />
        ))}
        <small>It puts the code in the cart. To lead to another page, add its path, as in ?to=/sale.</small>
      </div>
    </section>
  );
}
