import { defineMessages } from "./messages";

/** The words that a merchant can set. A page leaves out those that are empty. */
const UNSET = { title: "", greeting: "", headline: "", lead: "", about: "" };

export const HOME = defineMessages({
  en: {
    ...UNSET,
    toSale: "See the sale",
    toCategories: "Browse the shop",
    featured: "Featured",
    categories: "Categories",
    empty: { title: "Nothing is for sale yet", text: "This shop has no products at the moment." },
  },
  vi: {
    ...UNSET,
    toSale: "Xem khuyến mãi",
    toCategories: "Xem sản phẩm",
    featured: "Sản phẩm nổi bật",
    categories: "Danh mục",
    empty: { title: "Chưa có hàng để bán", text: "Cửa hàng hiện chưa có sản phẩm nào." },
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
    assurances: ["No account needed", "You pay the total that you agree to at checkout"],
    related: "More like this",
    summary: (name: string, category: string) => `${name}, in ${category}.`,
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
    assurances: ["Không cần tài khoản", "Chỉ trả đúng số tiền đã đồng ý khi đặt hàng"],
    related: "Hàng cùng loại",
    summary: (name, category) => `${name}, thuộc danh mục ${category}.`,
    pricesFailed: "Chưa tải được giá.",
    retry: "Thử lại",
    noScript: "Mở một sản phẩm để xem giá.",
  },
});

export const PAGER = defineMessages({
  en: { jumpTo: "Go to page", go: "Go" },
  vi: { jumpTo: "Đến trang", go: "Xem" },
});
