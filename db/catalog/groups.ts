import { AISLES } from "./aisles";

/** Sample goods that come in colours and sizes. */
interface SampleGroup {
  slug: string;
  aisle: string;
  name: string;
  nameEn: string;
  description: string;
  descriptionVi: string;
  /** Each has a drawing of its own, and together they are the gallery. */
  colours: [value: string, art: string][];
  sizes: [value: string, price: number][];
}

export const OPTION_NAMES = ["Màu (colour)", "Cỡ (size)"];

/** A group's id is its place here, counted from 1. */
export const GROUPS: SampleGroup[] = [
  {
    slug: "ao-dai-theu-hoa",
    aisle: "silk",
    name: "Áo dài thêu hoa",
    nameEn: "Embroidered áo dài",
    description:
      "Embroidered áo dài, with white trousers to match.\n\n• Mulberry silk\n• Blossoms stitched by hand\n• Dry in the shade",
    descriptionVi: "Áo dài thêu hoa, kèm quần trắng.\n\n• Lụa tơ tằm\n• Hoa thêu tay\n• Phơi trong bóng râm",
    colours: [
      ["Ngọc (jade)", "ao-dai-jade"],
      ["Đỏ (red)", "ao-dai-red"],
      ["Tím (violet)", "ao-dai-violet"],
    ],
    sizes: [
      ["S", 1_350_000],
      ["M", 1_350_000],
      ["L", 1_420_000],
    ],
  },
  {
    slug: "ao-thun-co-tron",
    aisle: "clothing",
    name: "Áo thun cổ tròn",
    nameEn: "Crew-neck T-shirt",
    description:
      "Crew-neck T-shirt, cut loose for hot days.\n\n• Combed cotton\n• One chest pocket\n• Machine washable",
    descriptionVi: "Áo thun cổ tròn, dáng rộng cho ngày nóng.\n\n• Vải bông chải kỹ\n• Một túi ngực\n• Giặt máy được",
    colours: [
      ["Chàm (indigo)", "tee-indigo"],
      ["Nghệ (turmeric)", "tee-turmeric"],
      ["Gạch (brick)", "tee-brick"],
    ],
    sizes: [
      ["S", 150_000],
      ["M", 150_000],
      ["L", 150_000],
      ["XL", 165_000],
    ],
  },
];

/** Every picture of the sample catalogue. */
export const ARTS: string[] = [
  ...new Set([
    ...AISLES.flatMap(({ goods }) => goods.map(([art]) => art)),
    ...GROUPS.flatMap(({ colours }) => colours.map(([, art]) => art)),
  ]),
];

interface SampleVariant extends Pick<SampleGroup, "name" | "nameEn" | "description" | "descriptionVi"> {
  groupId: number;
  options: string[];
  art: string;
  price: number;
  stock: number;
}

/** By product id. A group takes the places in its category that follow one of each of the category's goods. */
export const VARIANTS: Map<number, SampleVariant> = new Map(
  GROUPS.flatMap(({ slug: _, aisle, colours, sizes, ...texts }, index) => {
    const aisleIndex = AISLES.findIndex(({ slug }) => slug === aisle);
    const firstPlace = AISLES[aisleIndex]?.goods.length ?? 0;
    return colours
      .flatMap(([colour, art]) => sizes.map(([size, price]) => ({ options: [colour, size], art, price })))
      .map((variant, place): [number, SampleVariant] => [
        (firstPlace + place) * AISLES.length + aisleIndex + 1,
        // One size of the first colour is sold out, so that the picker has something to mark.
        { ...texts, ...variant, groupId: index + 1, stock: place === 1 ? 0 : 6 + 4 * place },
      ]);
  }),
);
