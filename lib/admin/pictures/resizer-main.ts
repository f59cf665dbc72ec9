import sharp from "sharp";
import { PICTURE_SIZES } from "@/db/catalog/picture-files";
import { MAX_PICTURE_PIXELS, PICTURE_RULES } from "./limits";
import type { Resized } from "./resizer";

// The child process of `resizer.ts`. It takes one core at most, and ends when its origin does.
sharp.concurrency(1);
sharp.cache(false);

const FORMATS = ["jpeg", "png", "webp", "heif", "gif", "tiff"];
const UNREADABLE = { status: 422, detail: `The file is not a picture that can be read. Send ${PICTURE_RULES}.` };

/** Upright, whole on a white square, and without the camera's metadata. */
async function resize(file: Buffer): Promise<Resized> {
  // Phones often write JPEGs that decode well but raise warnings.
  const image = sharp(file, { autoOrient: true, failOn: "error", limitInputPixels: false });
  const { format, width, height } = await image.metadata();
  if (!FORMATS.includes(format)) return UNREADABLE;
  if (width * height > MAX_PICTURE_PIXELS) {
    return { status: 413, detail: `The picture is ${width} by ${height} pixels. Send ${PICTURE_RULES}.` };
  }
  const draw = (side: number): Promise<Buffer> =>
    image
      .clone()
      .resize(side, side, { fit: "contain", background: "white" })
      .flatten({ background: "white" })
      .webp({ quality: 82 })
      .toBuffer();
  return { small: await draw(PICTURE_SIZES.small), large: await draw(PICTURE_SIZES.large) };
}

process.on("message", async (file: Buffer) => process.send?.(await resize(file).catch(() => UNREADABLE)));
