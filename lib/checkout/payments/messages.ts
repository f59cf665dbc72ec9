import { defineMessages } from "@/lib/platform/i18n/messages";

export const PAYMENT = defineMessages({
  en: {
    payment: "Payment",
    cash: "Cash on delivery",
    card: "Card, on Stripe's secure page",
    unpaid: "This order is not paid yet",
    held: (until: string) => `Your goods are held until ${until}. If it is not paid by then, the order is cancelled.`,
    payByCard: (total: string) => `Pay by card · ${total}`,
    payInCash: "Pay in cash on delivery",
    change: "Change the address or the goods",
    cancel: "Cancel this order",
    waiting: (id: number) => `Order ${id} is not paid yet, and its goods are held for you. A new order replaces it.`,
    open: "Pay, change or cancel it",
    closing: "You have chosen cash. The order is confirmed as soon as the card service has closed its payment page.",
    lapsed: "This order was cancelled before it was paid. Nothing was kept from your card.",
  },
  vi: {
    payment: "Thanh toán",
    cash: "Tiền mặt khi nhận hàng",
    card: "Thẻ, trên trang bảo mật của Stripe",
    unpaid: "Đơn hàng chưa được thanh toán",
    held: (until) => `Hàng được giữ cho bạn đến ${until}. Sau đó, đơn chưa thanh toán sẽ bị hủy.`,
    payByCard: (total) => `Trả bằng thẻ · ${total}`,
    payInCash: "Trả tiền mặt khi nhận hàng",
    change: "Sửa địa chỉ hoặc sản phẩm",
    cancel: "Hủy đơn này",
    waiting: (id) => `Đơn hàng ${id} chưa thanh toán, hàng vẫn được giữ cho bạn. Đơn mới sẽ thay cho đơn này.`,
    open: "Thanh toán, sửa hoặc hủy đơn",
    closing: "Bạn đã chọn trả tiền mặt. Đơn sẽ được xác nhận ngay khi cổng thẻ đóng trang thanh toán.",
    lapsed: "Đơn đã bị hủy khi chưa thanh toán. Cửa hàng không giữ khoản tiền nào từ thẻ của bạn.",
  },
});
