import { FRAME } from "@/lib/platform/i18n/frame";
import type { Locale } from "@/lib/platform/i18n/locale";
import { PROBLEM } from "@/lib/platform/i18n/problem";
import { HOME, PRODUCT } from "@/lib/platform/i18n/storefront";
import { currentShop } from "./current-shop";

function reword<Messages extends object>(
  messages: Record<Locale, Messages>,
  words: Record<Locale, Partial<NoInfer<Messages>>>,
): [object, Record<Locale, object>] {
  return [messages, words];
}

/** What the market theme says in place of each subject's neutral messages. `themed` applies it. */
export const MARKET_WORDS = new Map([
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
    en: { summary: (name, category) => `${name}, from the ${category} stall at ${currentShop().name}.` },
    vi: { summary: (name, category) => `${name}, bán tại sạp ${category} ở ${currentShop().name}.` },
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
