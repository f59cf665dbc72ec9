import type { Bilingual } from "./aisles/aisle";

/** `percent` scales the goods' price. */
type Option = [vi: string, en: string, percent: number];

/** The forms in which goods are sold. */
export const OPTIONS = {
  sizes: [
    ["cỡ nhỏ", "small", 100],
    ["cỡ vừa", "medium", 140],
    ["cỡ lớn", "large", 190],
    ["cỡ đại", "extra large", 280],
    ["cỡ mini", "miniature", 70],
  ],
  grades: [
    ["loại thường", "everyday grade", 100],
    ["loại tốt", "fine grade", 130],
    ["cao cấp", "premium grade", 190],
    ["bản đặc biệt", "special edition", 240],
    ["kèm hộp quà", "in a gift box", 120],
  ],
  sets: [
    ["bán lẻ", "sold singly", 100],
    ["bộ 2", "set of 2", 190],
    ["bộ 4", "set of 4", 370],
    ["bộ 6", "set of 6", 540],
    ["bộ 10", "set of 10", 850],
  ],
  weights: [
    ["500 g", "500 g", 100],
    ["1 kg", "1 kg", 190],
    ["2 kg", "2 kg", 370],
    ["3 kg", "3 kg", 540],
    ["5 kg", "5 kg", 870],
  ],
  packets: [
    ["gói 100 g", "100 g packet", 100],
    ["gói 200 g", "200 g packet", 190],
    ["hộp 250 g", "250 g box", 250],
    ["túi 500 g", "500 g bag", 440],
    ["túi 1 kg", "1 kg bag", 820],
  ],
  portions: [
    ["1 phần", "one serving", 100],
    ["2 phần", "two servings", 190],
    ["4 phần", "four servings", 370],
    ["phần đặc biệt", "with everything", 140],
    ["phần gia đình", "family size", 520],
  ],
  clothing: [
    ["cỡ S", "size S", 100],
    ["cỡ M", "size M", 100],
    ["cỡ L", "size L", 100],
    ["cỡ XL", "size XL", 105],
    ["cỡ XXL", "size XXL", 110],
  ],
  shoes: [
    ["cỡ 37", "size 37", 100],
    ["cỡ 38", "size 38", 100],
    ["cỡ 39", "size 39", 100],
    ["cỡ 40", "size 40", 100],
    ["cỡ 41", "size 41", 105],
  ],
  bunches: [
    ["bó 5 cành", "5 stems", 100],
    ["bó 10 cành", "10 stems", 190],
    ["bó 20 cành", "20 stems", 360],
    ["kèm bình", "with a vase", 260],
    ["kèm giỏ", "in a basket", 300],
  ],
  editions: [
    ["bìa mềm", "paperback", 100],
    ["bìa cứng", "hardback", 160],
    ["bản bỏ túi", "pocket edition", 70],
    ["bản minh họa", "illustrated", 210],
    ["bản chữ lớn", "large print", 130],
  ],
} satisfies Record<string, Option[]>;

/** Made-up names of market stalls. Their number is prime, so that stalls and options pair up in every way. */
export const STALLS = `An Nhiên, Bình Minh, Phúc Lộc, Hương Quê, Nhà Mộc, Phố Cổ, Sông Hồng, Cửu Long, Đồng Xuân,
  Bến Thành, Đông Ba, Tân Định, An Đông, Thăng Long, Gia Định, Kinh Bắc, Trường Sơn, Hải Vân, Ngự Bình, Thu Bồn,
  Vạn Xuân, Thịnh Phát, Hưng Thịnh, Đại Lợi, Tân Tiến, Thuận Thành, Vĩnh Hưng, Phú Quý, Thái Hòa, Nam Phong,
  Gió Mới, Nắng Mai, Mùa Vàng, Làng Việt, Quê Nhà, Bến Xưa, Ngõ Nhỏ, Hiên Nhà, Tre Ngà, Sao Khuê, Chim Lạc,
  Hạc Trắng, Suối Nguồn`.split(/,\s+/);

/** The last sentence of a description. */
export const CLOSINGS: Bilingual[] = [
  { en: "The stall packs every order itself.", vi: "Sạp tự tay đóng gói từng đơn hàng." },
  { en: "Look it over before you pay the courier.", vi: "Bạn được xem hàng trước khi trả tiền." },
  { en: "Regulars come back for it.", vi: "Khách quen vẫn thường quay lại tìm mua." },
  { en: "It travels well, wrapped in paper.", vi: "Gói giấy cẩn thận, đi xa vẫn yên tâm." },
];
