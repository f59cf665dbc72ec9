import type { Mail } from "@/db/schema/mail";
import { LINK_HOURS } from "@/lib/accounts/mail-links";
import { defineMessages } from "@/lib/platform/i18n/messages";

interface Facts {
  /** The order's number. */
  id: number | null;
  /** The money that moved, formatted. */
  amount: string;
  byCard: boolean;
  /** All that was paid has been refunded, or is being. A disputed payment is not: the bank decides on that. */
  isRefunded: boolean;
  note: string;
}

type Message = (facts: Facts) => [subject: string, opening: string];

/** The admin is in English, and so are the notices to the shop. */
const NOTICES = {
  newOrder: ({ id }) => [`New order ${id}`, `Order ${id} is ready to pack.`],
  refundFailed: ({ id, amount }) => [
    `A refund of order ${id} has failed`,
    `Stripe could not refund ${amount}. The shopper is still owed it.`,
  ],
  strayPayment: ({ id, amount }) => [
    `A stray payment for order ${id}`,
    `A card payment of ${amount} arrived that the order was not waiting for. It is being refunded.`,
  ],
  cardTrouble: ({ id, note }) => [`A problem with Stripe and order ${id}`, note],
  disputed: ({ id }) => [
    `The payment of order ${id} is disputed`,
    "The order cannot be shipped or refunded meanwhile. Answer in Stripe's Dashboard before its deadline.",
  ],
  disputeWon: ({ id }) => [
    `The dispute of order ${id} has ended`,
    "The payment stands, and the order is paid again. Refund it if you cancelled it meanwhile.",
  ],
  disputeLost: ({ id }) => [
    `The dispute of order ${id} is lost`,
    "The bank has returned the payment. Cancel or restock the order if you have its goods.",
  ],
} satisfies Record<string, Message>;

export const MAIL = defineMessages<Record<Mail["kind"], Message>>({
  en: {
    confirmation: ({ id }) => [`Order ${id} is confirmed`, "Thank you for your order. We will write when it ships."],
    shipped: ({ id }) => [`Order ${id} has shipped`, "Your order is on its way."],
    cancelled: ({ id, byCard, isRefunded }) => [
      `Order ${id} is cancelled`,
      `Your order is cancelled, and will not be delivered.${byCard && isRefunded ? " What you paid goes back to your card." : ""}`,
    ],
    refunded: ({ id, amount, byCard }) => [
      `A refund for order ${id}`,
      `We have refunded ${amount}${byCard ? " to your card. Your bank may take some days to show it" : ""}.`,
    ],
    verifyEmail: () => [
      "Confirm your e-mail address",
      `Open this link within ${LINK_HOURS.verifyEmail} hours to confirm your address. If you made no account, ignore this mail.`,
    ],
    resetPassword: () => [
      "Reset your password",
      `Open this link within ${LINK_HOURS.resetPassword * 60} minutes to choose a new password. If you did not ask for it, ignore this mail.`,
    ],
    ...NOTICES,
  },
  vi: {
    confirmation: ({ id }) => [
      `Đã xác nhận đơn hàng ${id}`,
      "Cảm ơn bạn đã đặt hàng. Chúng tôi sẽ báo cho bạn khi hàng được gửi đi.",
    ],
    shipped: ({ id }) => [`Đơn hàng ${id} đã được gửi đi`, "Đơn hàng đang trên đường đến với bạn."],
    cancelled: ({ id, byCard, isRefunded }) => [
      `Đơn hàng ${id} đã bị hủy`,
      `Đơn hàng của bạn đã bị hủy và sẽ không được giao.${byCard && isRefunded ? " Số tiền đã trả sẽ được hoàn về thẻ của bạn." : ""}`,
    ],
    refunded: ({ id, amount, byCard }) => [
      `Hoàn tiền cho đơn hàng ${id}`,
      `Chúng tôi đã hoàn ${amount}${byCard ? " về thẻ của bạn. Ngân hàng có thể cần vài ngày để ghi nhận" : ""}.`,
    ],
    verifyEmail: () => [
      "Xác nhận địa chỉ email",
      `Mở liên kết này trong vòng ${LINK_HOURS.verifyEmail} giờ để xác nhận email. Nếu bạn không tạo tài khoản, hãy bỏ qua thư này.`,
    ],
    resetPassword: () => [
      "Đặt lại mật khẩu",
      `Mở liên kết này trong vòng ${LINK_HOURS.resetPassword * 60} phút để chọn mật khẩu mới. Nếu bạn không yêu cầu, hãy bỏ qua thư này.`,
    ],
    ...NOTICES,
  },
});
