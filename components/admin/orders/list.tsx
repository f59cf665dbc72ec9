import type { ReactNode } from "react";
import { EmptyState } from "@/components/empty-state";
import { OrderStatus } from "@/components/selling/order-view";
import { MAX_QUERY_LENGTH, namedPeriods, type OrderQuery } from "@/lib/admin/orders/query";
import type { FoundOrders } from "@/lib/admin/orders/search";
import type { Takings } from "@/lib/admin/orders/takings";
import { PROGRESS } from "@/lib/checkout/orders/messages";
import { type Order, PAYMENT_STATUSES } from "@/lib/checkout/orders/read";
import type { CardWarnings } from "@/lib/checkout/payments/trouble";
import { ORDERS } from "@/lib/platform/i18n/cart";
import { formatDateTime } from "@/lib/platform/i18n/format";
import { formatMoney } from "@/lib/pricing/money";
import { Options } from "../controls";
import { type Column, Table } from "../table";
import { TakingsPanel } from "./takings";

interface Props extends FoundOrders {
  query: OrderQuery;
  takings: Takings | null;
  mailIsFailing: boolean;
  cards: CardWarnings;
  timeZone: string;
}

export function OrderList({
  orders,
  next,
  previous,
  query,
  takings,
  mailIsFailing,
  cards,
  timeZone,
}: Props): ReactNode {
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
          {query.period && !status ? "Export without cancelled orders as" : "Export as"}{" "}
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
      <SearchForm {...query} />
      <p className="row small">
        {namedPeriods(timeZone).map(([name, days]) => (
          <a key={name} href={link("/admin/orders", days)}>
            {name}
          </a>
        ))}
      </p>
      {takings && orders.length > 0 && <TakingsPanel {...takings} />}
      {orders.length > 0 ? (
        <OrderTable orders={orders} timeZone={timeZone} />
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

function SearchForm({ q, status, paymentStatus, from, to }: OrderQuery): ReactNode {
  const hint = "Number, name, e-mail or phone";
  const payment = paymentStatus ?? PAYMENT_STATUSES.find((value) => value === status);
  return (
    // Or Back would show the filters of the next page over this one's orders.
    <form className="row" action="/admin/orders" autoComplete="off">
      <input
        name="q"
        type="search"
        size={30}
        maxLength={MAX_QUERY_LENGTH}
        defaultValue={q}
        placeholder={hint}
        aria-label={hint}
      />
      <select name="status" defaultValue={status} aria-label="Status">
        <Options placeholder="Any status" options={Object.entries(ORDERS.en.status)} />
      </select>
      <select name="paymentStatus" defaultValue={payment} aria-label="Payment">
        <Options placeholder="Any payment" options={Object.entries(PROGRESS.en.paymentStatus)} />
      </select>
      <label>
        From <input name="from" type="date" defaultValue={from} />
      </label>
      <label>
        To <input name="to" type="date" defaultValue={to} />
      </label>
      <button className="button" type="submit">
        Find
      </button>
    </form>
  );
}

function OrderTable({ orders, timeZone }: { orders: Order[]; timeZone: string }): ReactNode {
  const columns: Column<Order>[] = [
    ["Order", ({ id }) => <a href={`/admin/orders/${id}`}>{`Order ${id}`}</a>],
    ["Placed", ({ placedAt }) => formatDateTime(placedAt, "en", timeZone)],
    ["Name", ({ name }) => name, "free-text"],
    ["Phone", ({ phone }) => phone],
    ["Status", (order) => <OrderStatus locale="en" order={order} />],
    ["Payment", ({ payment }) => (payment === "card" ? "Card" : "Cash")],
    ["Items", ({ lines }) => lines.reduce((sum, { quantity }) => sum + quantity, 0), "number"],
    ["Total", ({ total }) => formatMoney(total, "en"), "number"],
  ];
  return <Table label="Orders" className="panel number" rows={orders} columns={columns} />;
}
