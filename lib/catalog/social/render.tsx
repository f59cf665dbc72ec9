import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { ImageResponse } from "@vercel/og";
import type { ReactElement } from "react";
import sharp from "sharp";
import { textOn } from "@/lib/platform/colour";
import { captionOf } from "./caption";
import type { Brand } from "./path";

export interface RenderRequest {
  name: string;
  picture: Buffer;
  brand: Brand;
  logo?: Buffer;
}

const WIDTH = 1200;
const HEIGHT = 630;
const LOGO = 88;
const MARKET = { wall: "#143d33", text: "#fff6e0", sign: "#f4b942", awning: "#b3261a" };

const fonts = await Promise.all(
  ["latin", "vietnamese"].map(async (subset) => {
    const file = `@fontsource/be-vietnam-pro/files/be-vietnam-pro-${subset}-700-normal.woff`;
    return { name: subset, data: await readFile(createRequire(import.meta.url).resolve(file)) };
  }),
);

// No two images share work, so sharp's cache would only hold memory.
sharp.cache(false);

/** A 1200 × 630 PNG of a picture and a name. */
export async function renderSocialImage({ name, picture, brand, logo }: RenderRequest): Promise<Buffer> {
  const panel = new ImageResponse(<Panel caption={captionOf(name)} brand={brand} hasLogo={Boolean(logo)} />, {
    width: WIDTH - HEIGHT,
    height: HEIGHT,
    fonts,
  });
  const logos = logo ? [await sharp(logo).resize(LOGO, LOGO).png().toBuffer()] : [];
  // @vercel/og cannot read WebP, so sharp adds the picture.
  return sharp(Buffer.from(await panel.arrayBuffer()))
    .extend({ left: HEIGHT, background: brand.awning ? MARKET.text : "white" })
    .composite([
      { input: await sharp(picture).resize(HEIGHT, HEIGHT).png({ compressionLevel: 0 }).toBuffer(), gravity: "west" },
      ...logos.map((input) => ({ input, left: WIDTH - LOGO - 52, top: HEIGHT - LOGO - 36 })),
    ])
    .png()
    .toBuffer();
}

function Panel({ caption, brand, hasLogo }: { caption: string; brand: Brand; hasLogo: boolean }): ReactElement {
  const { colour } = brand;
  const colours = colour ? { ...MARKET, wall: colour, text: textOn(colour), sign: textOn(colour) } : MARKET;
  const sign = captionOf(brand.name);
  const fontSize = caption.length > 60 ? 38 : caption.length > 28 ? 52 : 68;
  const awning = `repeating-linear-gradient(90deg, ${colours.awning} 0px, ${colours.awning} 38px, ${colours.text} 38px, ${colours.text} 76px)`;
  return (
    <div
      style={{
        display: "flex",
        flexDirection: "column",
        justifyContent: "space-between",
        width: "100%",
        height: "100%",
        background: colours.wall,
        fontFamily: "latin, vietnamese",
      }}
    >
      <div style={{ height: 36, ...(brand.awning && { backgroundImage: awning }) }} />
      <div
        style={{
          padding: "0 52px",
          maxHeight: 440,
          overflow: "hidden",
          color: colours.text,
          fontSize,
          lineHeight: 1.3,
          wordBreak: "break-word",
        }}
      >
        {caption}
      </div>
      <div
        style={{
          padding: `0 ${hasLogo ? LOGO + 72 : 52}px 44px 52px`,
          color: colours.sign,
          fontSize: sign.length > 18 ? 24 : 36,
          wordBreak: "break-word",
        }}
      >
        {sign}
      </div>
    </div>
  );
}
