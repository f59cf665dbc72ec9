import { defineMessages } from "./messages";

export const HOME = defineMessages({
  en: {
    title: "A Vietnamese street market",
    greeting: "Mời vào chợ!",
    headline: "The whole street market, at your door",
    lead: "Highland coffee, village pottery, silk, lanterns and fruit in season. Fill a basket and pay when it arrives.",
    toSale: "See the sale",
    toStalls: "Walk the stalls",
    featured: "Market favourites",
    stalls: "Every stall in the market",
  },
  vi: {
    title: "Phiên chợ Việt",
    greeting: "Mời vào chợ!",
    headline: "Cả phiên chợ phố, giao đến tận nhà",
    lead: "Cà phê cao nguyên, gốm làng nghề, lụa, đèn lồng và trái cây đúng mùa. Cứ chọn đầy giỏ, nhận hàng mới trả tiền.",
    toSale: "Xem khuyến mãi",
    toStalls: "Dạo các sạp",
    featured: "Hàng tuyển của chợ",
    stalls: "Các sạp trong chợ",
  },
});

export const PRODUCT = defineMessages({
  en: {
    trail: "Breadcrumb",
    sku: "Item",
    price: "Price",
    pictures: "Pictures",
    picture: (number: number, count: number) => `Picture ${number} of ${count}`,
    quantity: "Quantity",
    add: "Add to cart",
    assurances: ["Pay in cash on delivery", "No account needed", "You pay the total that you agree to at checkout"],
    related: "More like this",
    summary: (name: string, category: string) => `${name}, from the ${category} stall at Chợ Phố.`,
    pricesFailed: "Prices could not be loaded.",
    retry: "Try again",
    noScript: "Open a product to see its price.",
  },
  vi: {
    trail: "Đường dẫn",
    sku: "Mã hàng",
    price: "Giá",
    pictures: "Hình ảnh",
    picture: (number, count) => `Ảnh ${number} trong ${count}`,
    quantity: "Số lượng",
    add: "Thêm vào giỏ",
    assurances: ["Trả tiền mặt khi nhận hàng", "Không cần tài khoản", "Chỉ trả đúng số tiền đã đồng ý khi đặt hàng"],
    related: "Hàng cùng loại",
    summary: (name, category) => `${name}, bán tại sạp ${category} ở Chợ Phố.`,
    pricesFailed: "Chưa tải được giá.",
    retry: "Thử lại",
    noScript: "Mở một sản phẩm để xem giá.",
  },
});

export const PAGER = defineMessages({
  en: { jumpTo: "Go to page", go: "Go" },
  vi: { jumpTo: "Đến trang", go: "Xem" },
});
