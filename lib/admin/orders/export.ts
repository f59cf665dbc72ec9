import { describeLine } from "@/lib/checkout/orders/messages";
import type { Order } from "@/lib/checkout/orders/read";
import { currency } from "@/lib/pricing/currency";
import { writeMoment } from "@/lib/pricing/moments";
import { amountCell, type Column, type Format, writeTable } from "@/lib/spreadsheets/write";
import type { Cell } from "@/lib/spreadsheets/xlsx/write";

/** Excel refuses a longer cell. */
const MAX_CELL_LENGTH = 32_767;

/** One row for each order, so that a column of amounts adds up. */
export function writeOrders(
  format: Format,
  slices: AsyncIterable<Order[]>,
  timeZone: string,
): AsyncGenerator<Uint8Array> {
  const time = (moment: Date | null): Cell => moment && { time: writeMoment(moment, timeZone) };
  const columns: Column<Order>[] = [
    ["Order", 10, (order) => order.id],
    ["Placed", 27, (order) => time(order.placedAt)],
    ["Status", 11, (order) => order.status],
    ["Payment", 10, (order) => order.payment],
    ["Payment status", 15, (order) => order.paymentStatus],
    ["Name", 26, (order) => order.name],
    ["Phone", 18, (order) => order.phone],
    ["E-mail", 28, (order) => order.email],
    ["Address", 40, (order) => order.address],
    ["Postcode", 10, (order) => order.postcode],
    ["Country", 9, (order) => order.country],
    ["Goods", 60, describeGoods],
    ["Currency", 9, () => currency().code],
    ["Subtotal", 14, ({ lines }) => amountCell(lines.reduce((sum, line) => sum + line.price * line.quantity, 0))],
    ["Delivery", 14, (order) => amountCell(order.shipping)],
    ["Added tax", 14, (order) => amountCell(order.taxIncluded ? 0 : order.tax)],
    ["Total", 14, (order) => amountCell(order.total)],
    ["Included tax", 14, (order) => amountCell(order.taxIncluded ? order.tax : 0)],
    ["Refunded", 14, (order) => amountCell(order.refunded)],
    ["Delivery method", 18, (order) => order.shippingMethod],
    ["Tracking", 22, (order) => order.tracking],
    ["Paid", 27, (order) => time(order.paidAt)],
    ["Shipped", 27, (order) => time(order.shippedAt)],
    ["Cancelled", 27, (order) => time(order.cancelledAt)],
    ["Discount", 14, (order) => amountCell(order.discount)],
    ["Discount code", 16, (order) => order.discountCode],
  ];
  return writeTable(format, "Orders", columns, slices);
}

function describeGoods({ lines }: Order): string {
  const goods = lines.map((line) => `${describeLine(line)} [${line.sku}]`);
  return goods.join("; ").slice(0, MAX_CELL_LENGTH);
}
