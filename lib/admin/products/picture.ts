import type { Write } from "@/lib/platform/stores";
import { conflict } from "../conflict";
import { queueVariantPictures } from "../pictures/queue";
import type { PictureFiles } from "../pictures/resizer";
import { storePicture } from "../pictures/store";
import { lockProduct } from "./edit";
import { type Product, readProduct } from "./read";

/**
 * Gives a product a picture under new URLs. The old files stay, since cached pages still name them.
 * `was` is the large picture that the editor saw, if they care.
 */
export function setPicture(write: Write, id: number, files: PictureFiles, was: string): Promise<Product> {
  return write(async (tx) => {
    const product = await lockProduct(tx, id);
    const { large } = await storePicture(tx, `product-${id}`, files);
    if (was && ![was, large].includes(product.picture.large)) throw conflict(["picture"], { product });
    await queueVariantPictures(tx, [{ productId: id, url: large }]);
    return readProduct(tx, id);
  });
}
