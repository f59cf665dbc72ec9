import { defineMessages } from "./messages";

export const SHOP_NAME = "Chợ Phố";

export const FRAME = defineMessages({
  en: {
    language: "English",
    skip: "Skip to content",
    menu: "Main",
    search: "Search",
    searchHint: "Search the market: nón lá, cà phê…",
    suggestions: "Suggestions",
    home: "Home",
    sale: "Sale",
    account: "Account",
    cart: "Cart",
    about: "A Vietnamese street market, open all hours. Prices are in đồng, and you pay on delivery.",
    shopping: "Shopping",
    backstage: "Behind the stall",
    inspect: "See the caches work",
    admin: "Admin",
  },
  vi: {
    language: "Tiếng Việt",
    skip: "Đến nội dung chính",
    menu: "Chính",
    search: "Tìm kiếm",
    searchHint: "Tìm trong chợ: nón lá, cà phê…",
    suggestions: "Gợi ý",
    home: "Trang chủ",
    sale: "Khuyến mãi",
    account: "Tài khoản",
    cart: "Giỏ hàng",
    about: "Phiên chợ Việt họp suốt ngày đêm. Giá tính bằng đồng, nhận hàng rồi mới trả tiền.",
    shopping: "Đi chợ",
    backstage: "Sau quầy hàng",
    inspect: "Xem bộ nhớ đệm hoạt động",
    admin: "Quản trị",
  },
});
