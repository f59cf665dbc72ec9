import { PICTURE_TYPE, picturePath } from "@/db/catalog/picture-files";
import { keepAssets } from "@/lib/platform/assets/store";
import { Problem } from "@/lib/platform/http/problem";
import type { ShopSettings } from "@/lib/platform/shop";
import type { Write } from "@/lib/platform/stores";
import type { PictureFiles } from "../pictures/resizer";
import { storeSettings } from "./settings";

/** Three times the height in the shop's bar, for the sharpest screens. */
const LOGO_HEIGHT = 102;
const ICON = { side: 168, margin: 12 };

/** Makes the logo and the icon from an upload that has been put on a white square, as any picture is. */
export async function setLogo(write: Write, { large }: PictureFiles): Promise<ShopSettings> {
  // Left to Node.js: the bundler would put a symlink to it in the build, and a packed build keeps no symlinks.
  const { default: sharp } = await import(/* turbopackIgnore: true */ "sharp");
  if ((await sharp(large).stats()).channels.every(({ min }) => min > 240)) {
    throw new Problem(422, "The logo is white, and it is shown on white. Send a dark or coloured version of it.");
  }
  const trimmed = await sharp(large).trim({ background: "white", threshold: 20 }).png().toBuffer();
  const { data, info } = await sharp(trimmed)
    .resize(LOGO_HEIGHT * 8, LOGO_HEIGHT, { fit: "inside" })
    .webp({ quality: 90 })
    .toBuffer({ resolveWithObject: true });
  const square = await sharp(trimmed)
    .resize(ICON.side, ICON.side, { fit: "contain", background: "white" })
    .extend({ top: ICON.margin, right: ICON.margin, bottom: ICON.margin, left: ICON.margin, background: "white" })
    .png({ palette: true })
    .toBuffer();
  const logo = { path: picturePath("logo", data), contentType: PICTURE_TYPE, body: data };
  const icon = { path: picturePath("icon", square).replace(/webp$/, "png"), contentType: "image/png", body: square };
  return write(async (tx) => {
    await keepAssets(tx, [logo, icon]);
    return storeSettings(tx, { logo: logo.path, logoRatio: info.width / info.height, icon: icon.path });
  });
}

/** The files stay, since cached pages still name them. */
export function removeLogo(write: Write): Promise<ShopSettings> {
  return write((tx) => storeSettings(tx, { logo: null, icon: null }));
}
