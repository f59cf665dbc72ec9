import { and, eq } from "drizzle-orm";
import { PICTURE_SIZES, PICTURE_TYPE, type PictureSize, picturePath } from "@/db/catalog/picture-files";
import { onlyRow, orm } from "@/db/orm";
import { pictures, products } from "@/db/schema/catalog";
import { type Asset, keepAssets } from "@/lib/platform/assets/store";
import { Problem } from "@/lib/platform/http/problem";
import type { Write } from "@/lib/platform/stores";
import { conflict, lockProduct } from "./edit";
import { MAX_PICTURE_PIXELS, PICTURE_RULES } from "./picture-limits";
import { type Product, readProduct } from "./read";

const FORMATS = ["jpeg", "png", "webp", "heif", "gif", "tiff"];

/**
 * Gives a product a picture under new URLs. The old files stay, since cached pages still name them.
 * `was` is the large picture that the editor saw, if they care.
 */
export async function setPicture(write: Write, id: number, upload: Buffer, was: string): Promise<Product> {
  const { small, large } = await resize(`product-${id}`, upload);
  return write(async (tx) => {
    const product = await lockProduct(tx, id);
    if (was && ![was, large.path].includes(product.picture.large)) throw conflict(product, ["picture"]);
    await keepAssets(tx, [small, large]);
    const paths = { small: small.path, large: large.path };
    await orm(tx)
      .insert(pictures)
      .values(paths)
      .onConflictDoNothing({ target: [pictures.small, pictures.large] });
    const picture = onlyRow(
      await orm(tx)
        .select()
        .from(pictures)
        .where(and(eq(pictures.small, paths.small), eq(pictures.large, paths.large))),
    );
    await orm(tx).update(products).set({ pictureId: picture.id }).where(eq(products.id, id));
    return readProduct(tx, id);
  });
}

/** Upright, whole on a white square, and without the camera's metadata. */
async function resize(name: string, upload: Buffer): Promise<Record<PictureSize, Asset>> {
  // Left to Node.js: the bundler would put a symlink to it in the build, and a packed build keeps no symlinks.
  const { default: sharp } = await import(/* turbopackIgnore: true */ "sharp");
  const unreadable = (): never => {
    throw new Problem(422, `The file is not a picture that can be read. Send ${PICTURE_RULES}.`);
  };
  if (upload.length === 0) unreadable();
  // Phones often write JPEGs that decode well but raise warnings.
  const image = sharp(upload, { autoOrient: true, failOn: "error", limitInputPixels: false });
  const { format, width, height } = await image.metadata().catch(unreadable);
  if (!FORMATS.includes(format)) unreadable();
  if (width * height > MAX_PICTURE_PIXELS) {
    throw new Problem(413, `The picture is ${width} by ${height} pixels. Send ${PICTURE_RULES}.`);
  }
  const draw = async (side: number): Promise<Asset> => {
    const square = image.clone().resize(side, side, { fit: "contain", background: "white" });
    const body = await square.flatten({ background: "white" }).webp({ quality: 82 }).toBuffer().catch(unreadable);
    return { path: picturePath(name, body), contentType: PICTURE_TYPE, body };
  };
  return { small: await draw(PICTURE_SIZES.small), large: await draw(PICTURE_SIZES.large) };
}
