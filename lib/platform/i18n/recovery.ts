import { defineMessages } from "./messages";

/** The pages of the address check and the password reset. */
export const RECOVERY = defineMessages({
  en: {
    sendLink: "Send me a link",
    verify: "Confirm your e-mail address",
    unverified: "Confirm your e-mail address to add the orders that you placed with it as a guest.",
    signInToVerify: "Sign in to confirm your e-mail address.",
    verifySent: (email: string) => `A link is on its way to ${email}.`,
    verified: (email: string) => `${email} is confirmed.`,
    verifyRefused: (email: string) => `This link has expired, or is for another account than ${email}.`,
    claimable: (count: number) => `${count} guest order${count === 1 ? " has" : "s have"} your e-mail address.`,
    claimAll: "Add to my account",
    forgot: "Forgotten your password?",
    reset: "Reset your password",
    forgotText: "Enter the e-mail address of your account, and we will send you a link.",
    resetSent: "If that address has an account, a link is on its way to it.",
    resetExpired: "That link has expired, or has been used. If you have just set a password, sign in with it.",
    newPasswordText: "Choose a new password. This signs you out on every device.",
    setPassword: "Set password",
    passwordSet: "Your password is changed. Sign in with the new one.",
  },
  vi: {
    sendLink: "Gửi liên kết cho tôi",
    verify: "Xác nhận địa chỉ email",
    unverified: "Xác nhận email để thêm vào tài khoản các đơn bạn đã đặt bằng email này khi chưa đăng nhập.",
    signInToVerify: "Bạn đăng nhập để xác nhận địa chỉ email nhé.",
    verifySent: (email) => `Liên kết đang được gửi tới ${email}.`,
    verified: (email) => `Đã xác nhận ${email}.`,
    verifyRefused: (email) => `Liên kết này đã hết hạn, hoặc không dành cho tài khoản ${email}.`,
    claimable: (count) => `Có ${count} đơn đặt bằng email của bạn khi chưa đăng nhập.`,
    claimAll: "Thêm vào tài khoản của tôi",
    forgot: "Quên mật khẩu?",
    reset: "Đặt lại mật khẩu",
    forgotText: "Nhập email của tài khoản, chúng tôi sẽ gửi cho bạn một liên kết.",
    resetSent: "Nếu email này có tài khoản, liên kết đang được gửi tới đó.",
    resetExpired:
      "Liên kết đã hết hạn hoặc đã được dùng. Nếu vừa đặt mật khẩu mới, bạn hãy đăng nhập bằng mật khẩu đó.",
    newPasswordText: "Chọn mật khẩu mới. Tài khoản sẽ đăng xuất trên mọi thiết bị.",
    setPassword: "Đặt mật khẩu",
    passwordSet: "Đã đổi mật khẩu. Bạn đăng nhập bằng mật khẩu mới nhé.",
  },
});
