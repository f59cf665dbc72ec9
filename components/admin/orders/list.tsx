import type { ReactNode } from "react";
import { EmptyState } from "@/components/empty-state";
import { OrderStatus } from "@/components/selling/order-view";
import type { OrderPage } from "@/lib/checkout/orders/read";
import { formatDateTime } from "@/lib/platform/i18n/format";
import { formatMoney } from "@/lib/pricing/money";

export function OrderList({ orders, next, timeZone }: OrderPage & { timeZone: string }): ReactNode {
  if (orders.length === 0) {
    return (
      <EmptyState title="No orders" level={1}>
        <p>Orders appear here as shoppers place them.</p>
      </EmptyState>
    );
  }
  return (
    <div className="stack">
      <h1>Orders</h1>
      <div className="panel scroll">
        <table className="table number">
          <thead>
            <tr>
              <th>Order</th>
              <th>Placed</th>
              <th>Name</th>
              <th>Phone</th>
              <th>Status</th>
              <th className="number">Items</th>
              <th className="number">Total</th>
            </tr>
          </thead>
          <tbody>
            {orders.map((order) => (
              <tr key={order.id}>
                <td>
                  <a href={`/admin/orders/${order.id}`}>{`Order ${order.id}`}</a>
                </td>
                <td>{formatDateTime(order.placedAt, "en", timeZone)}</td>
                <td className="free-text">{order.name}</td>
                <td>{order.phone}</td>
                <td>
                  <OrderStatus locale="en" order={order} />
                </td>
                <td className="number">{order.lines.reduce((sum, { quantity }) => sum + quantity, 0)}</td>
                <td className="number">{formatMoney(order.total, "en")}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {next && <a href={`/admin/orders?before=${next}`}>Older orders</a>}
    </div>
  );
}
