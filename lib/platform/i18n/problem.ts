import { defineMessages } from "./messages";

export const PROBLEM = defineMessages({
  en: {
    missing: { title: "Page not found", text: "This page has been removed, or never existed. Try the search above." },
    refused: { title: "That address is not quite right", text: "Check the link, or start again from the home page." },
    broken: { title: "Something went wrong", text: "The fault is on our side. Try again in a moment." },
    busy: { title: "The shop is unavailable for a moment", text: "We cannot answer just now. Try again shortly." },
    forbidden: { title: "That was not allowed", text: "Nothing was changed. Open the shop's own page, and try there." },
    tooLarge: { title: "That was too much to send", text: "Nothing was changed. Go back, and send less." },
    signInForOrder: {
      title: "Sign in to see this order",
      text: "An order opens in its own account. One placed without an account opens in the browser that placed it.",
    },
    orderNotPlaced: {
      title: "Your order was not placed this time",
      text: "Send it again in a moment. You cannot order twice: if an earlier try went through, you will see that order.",
    },
    orderUnknown: {
      title: "Your order may have been placed",
      text: "We lost touch just as it was being saved. Send it again in a moment to find out. You cannot order twice.",
    },
    badFields: (names: string) => `${names} is not valid`,
    sendAgain: "Send the order again",
    status: "Error",
    home: "Back to the shop",
  },
  vi: {
    missing: { title: "Không tìm thấy trang", text: "Trang này đã bị gỡ hoặc chưa từng có. Bạn thử tìm kiếm nhé." },
    refused: {
      title: "Địa chỉ này chưa đúng",
      text: "Đường dẫn hoặc nội dung gửi đi có giá trị sai hay quá dài. Bạn kiểm tra lại, hoặc quay về trang chủ nhé.",
    },
    broken: { title: "Đã xảy ra lỗi", text: "Chúng tôi đang gặp trục trặc. Bạn thử lại sau giây lát nhé." },
    busy: {
      title: "Cửa hàng tạm nghỉ trong giây lát",
      text: "Chúng tôi chưa thể trả lời lúc này. Bạn thử lại sau nhé.",
    },
    forbidden: {
      title: "Yêu cầu này không được phép",
      text: "Chưa có gì thay đổi. Bạn mở trang của cửa hàng rồi thử lại ở đó nhé.",
    },
    tooLarge: { title: "Nội dung gửi đi quá lớn", text: "Chưa có gì thay đổi. Bạn quay lại và gửi ít hơn nhé." },
    signInForOrder: {
      title: "Đăng nhập để xem đơn hàng này",
      text: "Đơn hàng chỉ mở được trong tài khoản đã đặt. Đơn đặt khi chưa đăng nhập thì mở trên trình duyệt đã đặt.",
    },
    orderNotPlaced: {
      title: "Lần này chưa đặt được đơn",
      text: "Bạn gửi lại sau giây lát nhé. Đơn không bị đặt trùng: nếu lần trước đã thành công, bạn sẽ thấy đơn đó.",
    },
    orderUnknown: {
      title: "Đơn hàng có thể đã được đặt",
      text: "Kết nối bị ngắt đúng lúc đang lưu đơn. Bạn gửi lại sau giây lát để biết kết quả. Đơn không bị đặt trùng.",
    },
    badFields: (names) => `trường ${names} không hợp lệ`,
    sendAgain: "Gửi lại đơn hàng",
    status: "Lỗi",
    home: "Về trang chủ",
  },
});
