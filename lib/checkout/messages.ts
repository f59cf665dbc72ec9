import { PASSWORD_LENGTH } from "@/lib/accounts/realms";
import { THROTTLE_MINUTES } from "@/lib/accounts/throttle";
import { defineMessages } from "@/lib/platform/i18n/messages";
import { MAX_LENGTH, MAX_LINES, MAX_QUANTITY } from "./cart/limits";
import type { Reason } from "./cart/refusal";

export const FIELDS = defineMessages({
  en: {
    name: { label: "Full name", error: `Enter a name of up to ${MAX_LENGTH.name} characters.` },
    phone: { label: "Phone", error: "Enter a phone number of 6 to 15 digits." },
    address: { label: "Address", error: `Enter an address of up to ${MAX_LENGTH.address} characters.` },
    email: { label: "E-mail", error: "Enter an e-mail address, such as name@example.com." },
    country: { label: "Country", error: "Choose a country that we deliver to." },
    postcode: { label: "Postcode", error: `Enter a postcode of up to ${MAX_LENGTH.postcode} characters.` },
    shippingMethod: { label: "Delivery method", error: "Check the delivery method, because the choices have changed." },
    password: { label: "Password", error: `Use at least ${PASSWORD_LENGTH.min} characters.` },
  },
  vi: {
    name: { label: "Họ và tên", error: `Nhập họ tên, tối đa ${MAX_LENGTH.name} ký tự.` },
    phone: { label: "Số điện thoại", error: "Nhập số điện thoại, ví dụ 0912 345 678." },
    address: { label: "Địa chỉ", error: `Nhập địa chỉ, tối đa ${MAX_LENGTH.address} ký tự.` },
    email: { label: "Email", error: "Nhập địa chỉ email, ví dụ ten@example.com." },
    country: { label: "Quốc gia", error: "Chọn một quốc gia mà cửa hàng có giao tới." },
    postcode: { label: "Mã bưu chính", error: `Nhập mã bưu chính, tối đa ${MAX_LENGTH.postcode} ký tự.` },
    shippingMethod: { label: "Cách giao hàng", error: "Các lựa chọn đã thay đổi. Bạn xem lại cách giao hàng nhé." },
    password: { label: "Mật khẩu", error: `Dùng ít nhất ${PASSWORD_LENGTH.min} ký tự.` },
  },
});

export const OPTIONAL = defineMessages({ en: "optional", vi: "không bắt buộc" });

export const NOTICES = defineMessages<Record<Reason, string>>({
  en: {
    invalid: "Some details need another look. They are marked below.",
    unknown: "That product is no longer sold.",
    missing: "That product is no longer in your cart.",
    quantity: `A cart holds at most ${MAX_QUANTITY} of one product, so nothing was added.`,
    badQuantity: `A quantity must be a whole number from 0 to ${MAX_QUANTITY}, so that line was not changed.`,
    full: `A cart holds at most ${MAX_LINES} different products, so nothing was added.`,
    empty: "Nothing was ordered, because your cart is empty.",
    total: "Your order was not placed, because the total has changed.",
    lines: "Your order was not placed, because your cart has changed since you saw it. Check it below.",
    stock: "Your order was not placed, because some goods have run short. Change the lines marked below.",
    credentials: "The e-mail address or password is wrong.",
    taken: "There is already an account with this e-mail address.",
    throttled: `Too many failed tries. Try again in ${THROTTLE_MINUTES} minutes.`,
    signedOut: "You have been signed out. Sign in to go on.",
    noCards: "The shop is not taking cards at the moment. You can pay in cash on delivery.",
    cardAmount: "This total cannot be paid by card. You can pay in cash on delivery.",
    cardsAway: "The card service did not answer. Your goods are held for you, so try again in a moment.",
    cardsRefused: "This order cannot be paid by card, and the shop has been told. You can pay in cash on delivery.",
    confirmed: "This order is already confirmed. To change or cancel it, please contact the shop.",
  },
  vi: {
    invalid: "Có thông tin chưa đúng. Bạn xem lại các ô được đánh dấu nhé.",
    unknown: "Sản phẩm này đã ngừng bán.",
    missing: "Sản phẩm này không còn trong giỏ hàng.",
    quantity: `Chưa thêm được: mỗi sản phẩm có số lượng tối đa là ${MAX_QUANTITY}.`,
    badQuantity: `Số lượng phải là số nguyên từ 0 đến ${MAX_QUANTITY}, nên dòng đó được giữ nguyên.`,
    full: `Chưa thêm được: giỏ hàng chứa tối đa ${MAX_LINES} sản phẩm khác nhau.`,
    empty: "Chưa đặt được đơn vì giỏ hàng đang trống.",
    total: "Chưa đặt được đơn vì tổng tiền đã thay đổi.",
    lines: "Chưa đặt được đơn vì giỏ hàng đã thay đổi so với lúc bạn xem. Bạn kiểm tra lại bên dưới nhé.",
    stock: "Chưa đặt được đơn vì có sản phẩm không đủ hàng. Bạn sửa các dòng được đánh dấu nhé.",
    credentials: "Email hoặc mật khẩu không đúng.",
    taken: "Email này đã có tài khoản.",
    throttled: `Bạn đã thử sai quá nhiều lần. Hãy thử lại sau ${THROTTLE_MINUTES} phút.`,
    signedOut: "Phiên đăng nhập đã kết thúc. Bạn đăng nhập lại nhé.",
    noCards: "Cửa hàng tạm thời không nhận thẻ. Bạn có thể trả tiền mặt khi nhận hàng.",
    cardAmount: "Không thể trả số tiền này bằng thẻ. Bạn có thể trả tiền mặt khi nhận hàng.",
    cardsAway: "Cổng thanh toán thẻ chưa phản hồi. Hàng vẫn được giữ cho bạn, bạn thử lại sau giây lát nhé.",
    cardsRefused: "Đơn này không thể trả bằng thẻ, và cửa hàng đã được báo. Bạn có thể trả tiền mặt khi nhận hàng.",
    confirmed: "Đơn hàng đã được xác nhận. Để sửa hoặc hủy đơn, bạn liên hệ cửa hàng nhé.",
  },
});
