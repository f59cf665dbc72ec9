import { defineMessages } from "./messages";

/** These travel to the browser as JSON, so `#` stands where a value goes. */
export const PRICES = defineMessages({
  en: {
    from: "from",
    inStock: "In stock",
    fewLeft: "Only # left",
    soldOut: "Sold out",
    held: "Held for you",
    gone: "No longer sold",
    saleEnds: "Sale ends #",
    unconfirmed: "Price unconfirmed",
    failed: "Price unavailable",
  },
  vi: {
    from: "từ",
    inStock: "Còn hàng",
    fewLeft: "Chỉ còn #",
    soldOut: "Hết hàng",
    held: "Đang giữ cho bạn",
    gone: "Đã ngừng bán",
    saleEnds: "Ưu đãi đến #",
    unconfirmed: "Giá chưa xác nhận",
    failed: "Chưa tải được giá",
  },
});

export type PriceMessages = (typeof PRICES)["en"];
