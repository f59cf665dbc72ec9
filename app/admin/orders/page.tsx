import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { SearchForm } from "@/components/admin/orders/search-form";
import { TakingsPanel } from "@/components/admin/orders/takings";
import { type Column, Table } from "@/components/admin/table";
import { EmptyState } from "@/components/empty-state";
import { currentShop, shopTime } from "@/components/frame/current-shop";
import { Outcome } from "@/components/outcome";
import { OrderStatus } from "@/components/selling/order-view";
import { namedPeriods, type OrderQuery, requestedOrders } from "@/lib/admin/orders/query";
import { exportOmitsCancelled, findOrders } from "@/lib/admin/orders/search";
import { readTakings } from "@/lib/admin/orders/takings";
import type { Order } from "@/lib/checkout/orders/read";
import { type CardWarnings, readCardWarnings } from "@/lib/checkout/payments/trouble";
import { hasTroubledMail } from "@/lib/mail/queue";
import { type FieldError, Problem } from "@/lib/platform/http/problem";
import { requestContext } from "@/lib/platform/http/request-context";
import { formatMoney } from "@/lib/pricing/money";

export const metadata: Metadata = { title: "Orders" };

const COLUMNS: Column<Order>[] = [
  ["Order", ({ id }) => <a href={`/admin/orders/${id}`}>{`Order ${id}`}</a>],
  ["Placed", ({ placedAt }) => shopTime(placedAt, "en")],
  ["Name", ({ name }) => name, "free-text"],
  ["Phone", ({ phone }) => phone],
  ["Status", (order) => <OrderStatus locale="en" order={order} />],
  ["Payment", ({ payment }) => (payment === "card" ? "Card" : "Cash")],
  ["Items", ({ lines }) => lines.reduce((sum, { quantity }) => sum + quantity, 0), "number"],
  ["Total", ({ total }) => formatMoney(total, "en"), "number"],
];

const DAY_LABELS: Record<string, string> = { from: "From", to: "To" };

export default async function OrdersPage(): Promise<ReactNode> {
  const { sql } = await requireAdmin();
  const { timeZone } = currentShop();
  let query: OrderQuery;
  try {
    query = requestedOrders(timeZone);
  } catch (error) {
    return refuseDays(error);
  }
  const [{ orders, next, previous }, takings, mailIsFailing, cards] = await Promise.all([
    findOrders(sql, query),
    readTakings(sql, query),
    hasTroubledMail(sql),
    readCardWarnings(sql),
  ]);
  const { q, status, paymentStatus, from, to } = query;
  const filter = Object.entries({ q, status, paymentStatus, from, to }).filter((pair): pair is [string, string] =>
    Boolean(pair[1]),
  );
  const link = (path: string, more: Record<string, string>): string =>
    `${path}?${new URLSearchParams({ ...Object.fromEntries(filter), ...more })}`;
  return (
    <div className="stack">
      <div className="row spread">
        <h1>Orders</h1>
        <p>
          {exportOmitsCancelled(query) ? "Export without cancelled orders as" : "Export as"}{" "}
          <a href={link("/api/admin/order-export", { format: "xlsx" })}>Excel</a> or{" "}
          <a href={link("/api/admin/order-export", { format: "csv" })}>CSV</a>
        </p>
      </div>
      {mailIsFailing && (
        <p className="notice warn">
          Some mail could not be sent. <a href="/admin/mail?show=failing">See which, and why.</a>
        </p>
      )}
      <CardNotices {...cards} />
      <SearchForm />
      <p className="row small">
        {namedPeriods(timeZone).map(([name, days]) => (
          <a key={name} href={link("/admin/orders", days)}>
            {name}
          </a>
        ))}
      </p>
      {takings && orders.length > 0 && <TakingsPanel {...takings} />}
      {orders.length > 0 ? (
        <Table label="Orders" className="panel number" rows={orders} columns={COLUMNS} />
      ) : filter.length > 0 ? (
        <EmptyState title="No order matches">
          <p>Search by an order's number, by words of a name, by e-mail address, or by digits of a phone number.</p>
        </EmptyState>
      ) : (
        <EmptyState title="No orders">
          <p>Orders appear here as shoppers place them.</p>
        </EmptyState>
      )}
      <p className="row">
        {previous !== null && <a href={link("/admin/orders", { after: `${previous}` })}>Newer orders</a>}
        {next && <a href={link("/admin/orders", { before: `${next}` })}>Older orders</a>}
      </p>
    </div>
  );
}

/** Keeps the form for days that are refused. It cannot send any other bad value, so that gets the error page. */
function refuseDays(error: unknown): ReactNode {
  const errors = (error instanceof Problem && (error.fields.errors as FieldError[] | undefined)) || [];
  const causes = errors.filter(({ field }) => field in DAY_LABELS);
  if (causes.length === 0) throw error;
  requestContext().status = 400;
  return (
    <div className="stack">
      <h1>Orders</h1>
      <SearchForm />
      <Outcome tone="bad">{causes.map(({ field, message }) => `“${DAY_LABELS[field]}” ${message}.`).join(" ")}</Outcome>
    </div>
  );
}

function CardNotices({ trouble, hasFailingRefunds, openDisputes }: CardWarnings): ReactNode {
  return (
    <>
      {trouble && (
        <p className="notice warn">
          <a href={`/admin/orders/${trouble.orderId}`}>The last card order</a> had a problem. {trouble.note}
        </p>
      )}
      {hasFailingRefunds && (
        <p className="notice warn">
          Some refunds have not gone through. <a href="/admin/refunds">See which, and why.</a>
        </p>
      )}
      {openDisputes > 0 && (
        <p className="notice warn">
          Answer the <a href="/admin/orders?paymentStatus=disputed">disputed payments</a> in Stripe's Dashboard.
        </p>
      )}
    </>
  );
}
