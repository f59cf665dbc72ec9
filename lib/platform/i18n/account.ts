import { defineMessages } from "./messages";

export const ACCOUNT = defineMessages({
  en: {
    account: "Your account",
    signIn: "Sign in",
    register: "Create an account",
    why: "An account keeps your cart, your orders and your address. You can also buy without one.",
    instead: { signIn: "New here?", register: "Already have an account?" },
    signOut: "Sign out",
    signOutEverywhere: "Sign out on all devices",
    orders: "Orders",
    noOrders: "This account has no orders yet.",
    address: "Saved address",
    addressText: "Checkout starts with these details.",
    save: "Save address",
    saved: "Your address is saved.",
  },
  vi: {
    account: "Tài khoản của bạn",
    signIn: "Đăng nhập",
    register: "Tạo tài khoản",
    why: "Tài khoản lưu giỏ hàng, đơn hàng và địa chỉ của bạn. Không có tài khoản vẫn mua được.",
    instead: { signIn: "Bạn mới ghé lần đầu?", register: "Bạn đã có tài khoản?" },
    signOut: "Đăng xuất",
    signOutEverywhere: "Đăng xuất trên mọi thiết bị",
    orders: "Đơn hàng",
    noOrders: "Tài khoản này chưa có đơn hàng nào.",
    address: "Địa chỉ đã lưu",
    addressText: "Thông tin này được điền sẵn khi thanh toán.",
    save: "Lưu địa chỉ",
    saved: "Đã lưu địa chỉ.",
  },
});
