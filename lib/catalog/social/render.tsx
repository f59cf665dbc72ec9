import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { ImageResponse } from "@vercel/og";
import type { ReactElement } from "react";
import sharp from "sharp";
import { captionOf } from "./caption";

const WIDTH = 1200;
const HEIGHT = 630;
const COLOURS = { wall: "#143d33", text: "#fff6e0", sign: "#f4b942", awning: "#b3261a" };

const fonts = await Promise.all(
  ["latin", "vietnamese"].map(async (subset) => {
    const file = `@fontsource/be-vietnam-pro/files/be-vietnam-pro-${subset}-700-normal.woff`;
    return { name: subset, data: await readFile(createRequire(import.meta.url).resolve(file)) };
  }),
);

// No two images share work, so sharp's cache would only hold memory.
sharp.cache(false);

/** A 1200 × 630 PNG of a picture and a name. */
export async function renderSocialImage(name: string, picture: Buffer): Promise<Buffer> {
  const panel = new ImageResponse(<Panel caption={captionOf(name)} />, {
    width: WIDTH - HEIGHT,
    height: HEIGHT,
    fonts,
  });
  // @vercel/og cannot read WebP, so sharp adds the picture.
  return sharp(Buffer.from(await panel.arrayBuffer()))
    .extend({ left: HEIGHT, background: COLOURS.text })
    .composite([
      { input: await sharp(picture).resize(HEIGHT, HEIGHT).png({ compressionLevel: 0 }).toBuffer(), gravity: "west" },
    ])
    .png()
    .toBuffer();
}

function Panel({ caption }: { caption: string }): ReactElement {
  const fontSize = caption.length > 60 ? 38 : caption.length > 28 ? 52 : 68;
  const awning = `repeating-linear-gradient(90deg, ${COLOURS.awning} 0px, ${COLOURS.awning} 38px, ${COLOURS.text} 38px, ${COLOURS.text} 76px)`;
  return (
    <div
      style={{
        display: "flex",
        flexDirection: "column",
        justifyContent: "space-between",
        width: "100%",
        height: "100%",
        background: COLOURS.wall,
        fontFamily: "latin, vietnamese",
      }}
    >
      <div style={{ height: 36, backgroundImage: awning }} />
      <div
        style={{
          padding: "0 52px",
          maxHeight: 440,
          overflow: "hidden",
          color: COLOURS.text,
          fontSize,
          lineHeight: 1.3,
          wordBreak: "break-word",
        }}
      >
        {caption}
      </div>
      <div style={{ padding: "0 52px 44px", color: COLOURS.sign, fontSize: 36 }}>Chợ Phố</div>
    </div>
  );
}
