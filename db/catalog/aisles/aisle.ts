import type { OPTIONS } from "../phrases";

export interface Bilingual {
  en: string;
  vi: string;
}

/** `art` names a Fluent Emoji or one of our own drawings. `price` is that of the first option, in đồng. */
type Goods = [art: string, vi: string, en: string, price: number];

/** A category of the sample catalogue, and the kinds of goods in it. Its first goods give it its picture. */
export interface Aisle {
  slug: string;
  name: Bilingual;
  /** A sentence that is true of all its goods. */
  note: Bilingual;
  options: keyof typeof OPTIONS;
  goods: Goods[];
}
