import type { Locale } from "@/lib/platform/i18n/locale";
import { defineMessages } from "@/lib/platform/i18n/messages";
import { lineName } from "../cart/read";
import { countryName } from "../delivery/countries";
import type { OrderEvent } from "./history";
import type { Order, OrderLine } from "./read";

/** How far an order has come, for its pages, its mail and its packing slip. */
export const PROGRESS = defineMessages({
  en: {
    paymentStatus: { unpaid: "Unpaid", paid: "Paid", refunded: "Refunded", disputed: "Disputed" },
    partlyRefunded: "Partly refunded",
    returned: "Returned",
    payment: { cash: "Cash on delivery", card: "Card" },
    tracking: "Tracking",
    history: "History",
    events: {
      placed: "Placed",
      switchedToCash: "Changed to cash on delivery",
      paid: "Paid",
      corrected: "Details corrected",
      shipped: "Shipped",
      cancelled: "Cancelled",
      refunded: "Refunded",
      refundFailed: "A refund failed",
      strayPayment: "An unexpected card payment arrived, to be refunded",
      cardTrouble: "A problem with the card service",
      disputed: "The card payment is disputed",
      disputeWon: "The dispute has ended, and the payment stands",
      disputeLost: "The dispute has ended, and the bank has returned the payment",
    } satisfies Record<OrderEvent["kind"], string>,
    packingSlip: "Packing slip",
    toCollect: "To collect",
    nothingToCollect: "Nothing to collect",
  },
  vi: {
    paymentStatus: {
      unpaid: "Chưa thanh toán",
      paid: "Đã thanh toán",
      refunded: "Đã hoàn tiền",
      disputed: "Bị khiếu nại",
    },
    partlyRefunded: "Đã hoàn một phần",
    returned: "Đã chuyển hoàn",
    payment: { cash: "Tiền mặt khi nhận hàng", card: "Thẻ" },
    tracking: "Mã vận đơn",
    history: "Diễn biến",
    events: {
      placed: "Đã đặt",
      switchedToCash: "Chuyển sang trả tiền mặt khi nhận hàng",
      paid: "Đã thanh toán",
      corrected: "Đã sửa thông tin",
      shipped: "Đã gửi hàng",
      cancelled: "Đã hủy",
      refunded: "Đã hoàn tiền",
      refundFailed: "Hoàn tiền không thành công",
      strayPayment: "Nhận được một khoản trả thừa bằng thẻ, sẽ hoàn lại",
      cardTrouble: "Có sự cố với cổng thanh toán thẻ",
      disputed: "Khoản trả bằng thẻ bị khiếu nại",
      disputeWon: "Khiếu nại đã kết thúc, khoản thanh toán được giữ nguyên",
      disputeLost: "Khiếu nại đã kết thúc, ngân hàng đã trả lại tiền",
    },
    packingSlip: "Phiếu giao hàng",
    toCollect: "Tiền thu hộ",
    nothingToCollect: "Không thu tiền",
  },
});

/** `2 × Nón lá (Size: M)`, and in English `2 × Nón lá · Conical hat (Size: M)`. */
export function describeLine(line: OrderLine, locale?: Locale): string {
  return `${line.quantity} × ${lineName(line, locale)}`;
}

/** Where the parcel goes, as the lines under the name. */
export function addressLines({ address, postcode, country, phone }: Order, locale: Locale): string[] {
  return [address, postcode, country && countryName(country, locale), phone].filter(Boolean);
}
