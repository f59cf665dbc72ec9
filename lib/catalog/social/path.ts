import { hash } from "node:crypto";
import { SAMPLE_SETTINGS } from "@/db/schema/shop";
import { brandColour, type ShopSettings } from "@/lib/platform/shop";

/** All that a social image shows of its subject. */
export interface SocialImageContent {
  /** A product's id, or `c` and a category's. */
  subject: string;
  name: string;
  /** The large picture's URL, which holds a hash of its bytes. */
  picture: string;
}

/** Raise it when `render.ts` draws anything differently, so that new bytes get new URLs. */
const DESIGN = 1;

export function socialImagePath({ subject, name, picture }: SocialImageContent): string {
  return `/og/${subject}-${hash("sha256", `${DESIGN} ${picture} ${name}`).slice(0, 16)}.png`;
}

/** What a social image shows of the shop. */
export interface Brand {
  name: string;
  colour: string | null;
  awning: boolean;
}

export function brandOf(shop: ShopSettings): Brand {
  return { name: shop.name, colour: brandColour(shop), awning: shop.theme === "market" };
}

/**
 * An image's address in this shop, which ends in a hash of the brand unless that is the sample's. The hash is added
 * as a page is rendered, so that a new brand invalidates no cached product.
 */
export function brandedImagePath(path: string, shop: ShopSettings): string {
  const isSample = shop.name === SAMPLE_SETTINGS.name && !brandColour(shop) && !shop.logo;
  const brand = isSample ? "" : `-${hash("sha256", JSON.stringify([brandOf(shop), shop.logo?.icon])).slice(0, 10)}`;
  return path.replace(/^(\/og\/\w+-\w+)(?:-\w+)?\.png$/, `$1${brand}.png`);
}
