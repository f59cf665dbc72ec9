import { hash } from "node:crypto";
import { AISLES } from "./aisles";
import { VARIANTS } from "./groups";
import { CLOSINGS, OPTIONS, STALLS } from "./phrases";

export interface SampleProduct {
  id: number;
  sku: string;
  name: string;
  nameEn: string;
  description: string;
  descriptionVi: string;
  categoryId: number;
  groupId: number | null;
  options: string[];
  art: string;
  price: number;
  stock: number;
  createdAt: Date;
  sale: { price: number; days: number } | null;
}

// First experiments use the first products, so those hold no surprise.
const ALWAYS_IN_STOCK = 100;
const NEVER_ON_SALE = 50;

const SALE_PERCENTS = [10, 15, 20, 25, 30, 40];
const SALE_DAYS = [3, 7, 14, 28];
const OPENING_DAY = Date.UTC(2025, 0, 1);
const MINUTES_A_YEAR = 365 * 24 * 60;

/** The sample catalogue's product `id`. It depends on nothing else, so a small catalogue is the start of a large one. */
export function sampleProduct(id: number): SampleProduct {
  const roll = dice(id);
  const aisle = cycle(AISLES, id - 1);
  const place = Math.floor((id - 1) / AISLES.length);
  const [art, vi, en, basePrice] = cycle(aisle.goods, place);
  // How many products of these very goods came before this one.
  const repeat = Math.floor(place / aisle.goods.length);
  const options = OPTIONS[aisle.options];
  const [optionVi, optionEn, percent] = cycle(options, repeat && repeat + (place % aisle.goods.length));
  const stall = cycle(STALLS, repeat + ((id - 1) % (AISLES.length * aisle.goods.length)) * 7);
  const batch = Math.floor(repeat / (STALLS.length * options.length));
  const closing = cycle(CLOSINGS, roll(CLOSINGS.length));
  const price = percentOf(percentOf(basePrice, percent), repeat === 0 ? 100 : 85 + roll(40));
  const salePrice = percentOf(price, 100 - cycle(SALE_PERCENTS, roll(SALE_PERCENTS.length)));
  const onSale = id > NEVER_ON_SALE && roll(100) < 7 && salePrice < price;
  const variant = VARIANTS.get(id);
  return {
    id,
    sku: `CP-${String(id).padStart(5, "0")}`,
    name: repeat === 0 ? vi : `${vi} ${optionVi} – ${stall}${batch > 0 ? ` ${batch + 1}` : ""}`,
    nameEn: repeat === 0 ? en : `${en}, ${optionEn}`,
    description: `${en}, ${optionEn}, from the ${stall} stall. ${aisle.note.en} ${closing.en}`,
    descriptionVi: `${vi} ${optionVi} của sạp ${stall}. ${aisle.note.vi} ${closing.vi}`,
    categoryId: AISLES.indexOf(aisle) + 1,
    groupId: null,
    options: [],
    art,
    price,
    stock: id > ALWAYS_IN_STOCK && roll(100) < 6 ? 0 : (id > ALWAYS_IN_STOCK ? 1 : 20) + roll(180),
    createdAt: new Date(OPENING_DAY + roll(MINUTES_A_YEAR) * 60_000),
    sale: onSale && !variant ? { price: salePrice, days: cycle(SALE_DAYS, roll(SALE_DAYS.length)) } : null,
    ...variant,
  };
}

function cycle<T>(items: readonly T[], index: number): T {
  return items[index % items.length] as T;
}

/** To the nearest 1,000 đồng, as market prices are. */
function percentOf(price: number, percent: number): number {
  return Number((BigInt(price * percent) + 50_000n) / 100_000n) * 1000;
}

/** Repeatable whole numbers from 0 to below `sides`. */
function dice(seed: number): (sides: number) => number {
  const bytes = hash("sha256", String(seed), "buffer");
  let used = 0;
  return (sides) => bytes.readUInt32BE(4 * used++) % sides;
}
