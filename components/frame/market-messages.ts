import { LISTING } from "@/lib/catalog/messages";
import { CART } from "@/lib/platform/i18n/cart";
import { FRAME } from "@/lib/platform/i18n/frame";
import type { Locale } from "@/lib/platform/i18n/locale";
import { PROBLEM } from "@/lib/platform/i18n/problem";
import { HOME, PRODUCT } from "@/lib/platform/i18n/storefront";
import { currentShop } from "./current-shop";

function reword<Messages extends object>(
  messages: Record<Locale, Messages>,
  overrides: Record<Locale, Partial<NoInfer<Messages>>>,
): [object, Record<Locale, object>] {
  return [messages, overrides];
}

/** What the market theme says in place of each subject's neutral messages. `themed` applies it. */
export const MARKET_MESSAGES = new Map([
  reword(FRAME, {
    en: { searchHint: "Search the market: nón lá, cà phê…", backstage: "Behind the stall" },
    vi: { searchHint: "Tìm trong chợ: nón lá, cà phê…", shopping: "Đi chợ", backstage: "Sau quầy hàng" },
  }),
  reword(HOME, {
    en: {
      title: "A Vietnamese street market",
      greeting: "Mời vào chợ!",
      headline: "The whole street market, at your door",
      lead: "Highland coffee, village pottery, silk, lanterns and fruit in season. Fill a basket and pay when it arrives.",
      about: "A Vietnamese street market, open all hours. Prices are in đồng, and you pay on delivery.",
      toCategories: "Walk the stalls",
      featured: "Market favourites",
      categories: "Every stall in the market",
    },
    vi: {
      title: "Phiên chợ Việt",
      greeting: "Mời vào chợ!",
      headline: "Cả phiên chợ phố, giao đến tận nhà",
      lead: "Cà phê cao nguyên, gốm làng nghề, lụa, đèn lồng và trái cây đúng mùa. Cứ chọn đầy giỏ, nhận hàng mới trả tiền.",
      about: "Phiên chợ Việt họp suốt ngày đêm. Giá tính bằng đồng, nhận hàng rồi mới trả tiền.",
      toCategories: "Dạo các sạp",
      featured: "Hàng tuyển của chợ",
      categories: "Các sạp trong chợ",
    },
  }),
  reword(PRODUCT, {
    en: {
      assurances: ["Pay in cash on delivery", ...PRODUCT.en.assurances],
      summary: (name, category) => `${name}, from the ${category} stall at ${currentShop().name}.`,
    },
    vi: {
      assurances: ["Trả tiền mặt khi nhận hàng", ...PRODUCT.vi.assurances],
      summary: (name, category) => `${name}, bán tại sạp ${category} ở ${currentShop().name}.`,
    },
  }),
  reword(LISTING, {
    en: {
      categories: "Stalls",
      home: "Back to the market",
      emptyCategory: { title: "This stall is being restocked", text: "Come back soon, or try the one next door." },
      emptySale: { ...LISTING.en.emptySale, text: "The next one is never far off." },
      emptySearch: { title: "Nobody here sells that", text: "Try fewer or other words, or leave the accents out." },
      aboutCategory: (name, shop) => `${name} at ${shop}, the Vietnamese street market. Pay on delivery.`,
    },
    vi: {
      categories: "Các sạp",
      home: "Quay về chợ",
      emptyCategory: { title: "Sạp đang chờ hàng về", text: "Mời bạn ghé lại sau, hoặc xem sạp bên cạnh." },
      emptySale: { ...LISTING.vi.emptySale, text: "Mời bạn ghé lại vào đợt sau." },
      emptySearch: { ...LISTING.vi.emptySearch, title: "Trong chợ chưa ai bán món này" },
      aboutCategory: (name, shop) => `${name} tại ${shop}, phiên chợ Việt. Nhận hàng rồi mới trả tiền.`,
    },
  }),
  reword(CART, {
    en: {
      empty: "Your basket is empty",
      emptyText: "The stalls are open. Have a look around.",
      browse: "Go to the market",
    },
    vi: { emptyText: "Các sạp đang mở. Mời bạn dạo một vòng.", browse: "Đi chợ" },
  }),
  reword(PROBLEM, {
    en: {
      missing: { title: "No stall here", text: "This page has packed up, or it never was. Try the search above." },
      refused: { title: "That address is not quite right", text: "Check the link, or start again from the market." },
      broken: { ...PROBLEM.en.broken, title: "The shutters are stuck" },
      busy: { ...PROBLEM.en.busy, title: "The market is closed for a moment" },
      home: "Back to the market",
    },
    vi: {
      missing: {
        title: "Không có sạp nào ở đây",
        text: "Trang này đã dọn đi hoặc chưa từng có. Bạn thử tìm kiếm nhé.",
      },
      broken: { ...PROBLEM.vi.broken, title: "Cửa sạp đang bị kẹt" },
      busy: { ...PROBLEM.vi.busy, title: "Chợ tạm nghỉ trong giây lát" },
      home: "Quay về chợ",
    },
  }),
]);
