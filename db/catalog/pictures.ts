import { hash } from "node:crypto";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import sharp from "sharp";
import { DRAWINGS } from "./drawings";
import { ARTS } from "./groups";
import { readManifest, writeManifest } from "./manifest";
import { PICTURE_SIZES, type PictureSize, picturePath } from "./picture-files";

type EmojiSet = { icons: Record<string, { body: string }> };

const require = createRequire(import.meta.url);
const EMOJI = "@iconify-json/fluent-emoji";
const WEBP = { quality: 86, effort: 2 };
/** The art's blurs are costly to draw, and soft enough to be drawn smaller and enlarged. */
const DRAWN_SIZE = 500;

/** A wall, and the disc of light on it. */
const BACKDROPS = [
  ["#f3dfc1", "#fcf1dc"],
  ["#dde5cf", "#f0f4e4"],
  ["#f4d6cb", "#fdebe2"],
  ["#d5e4e0", "#ebf4ef"],
  ["#f5e3ab", "#fdf4d3"],
  ["#e8dad6", "#f7eeea"],
  ["#ecd2b4", "#f9e8d3"],
] as const;

/** Draws the sample catalogue's pictures into `outDir`, unless they are there already. */
export async function composePictures(outDir: string): Promise<void> {
  const scenes = ARTS.map((art, index) => scene(index, DRAWINGS[art] ?? art));
  const { version } = require(`${EMOJI}/package.json`);
  const recipe = hash("sha256", JSON.stringify([version, scenes, PICTURE_SIZES, WEBP]));
  if ((await readManifest(outDir).catch(() => null))?.recipe === recipe) return;

  const { icons }: EmojiSet = JSON.parse(await readFile(require.resolve(`${EMOJI}/icons.json`), "utf8"));
  await rm(outDir, { recursive: true, force: true });
  await mkdir(outDir, { recursive: true });
  const pictures = ARTS.map(async (art, index) => {
    const body = DRAWINGS[art] ?? icons[art]?.body;
    if (!body) throw new Error(`There is no art named ${art}`);
    return [art, await draw(outDir, art, scene(index, smoothed(body)))] as const;
  });
  await writeManifest(outDir, { recipe, pictures: Object.fromEntries(await Promise.all(pictures)) });
}

/** The emoji's shading masks multiply alpha by 127, which turns smooth edges into steps. */
function smoothed(art: string): string {
  return art.replaceAll("0 0 0 127 0", "0 0 0 1 0");
}

function scene(index: number, art: string): string {
  const [wall, light] = BACKDROPS[index % BACKDROPS.length] ?? BACKDROPS[0];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${DRAWN_SIZE}" height="${DRAWN_SIZE}" viewBox="0 0 52 52">
    <radialGradient id="shadow"><stop stop-color="#5b3a1a" stop-opacity=".28"/><stop offset="1" stop-color="#5b3a1a" stop-opacity="0"/></radialGradient>
    <rect width="52" height="52" fill="${wall}"/>
    <circle cx="26" cy="25" r="20.5" fill="${light}"/>
    <ellipse cx="26" cy="42.5" rx="14" ry="2.2" fill="url(#shadow)"/>
    <svg x="10" y="9" width="32" height="32" viewBox="0 0 32 32">${art}</svg>
  </svg>`;
}

async function draw(outDir: string, name: string, svg: string): Promise<Record<PictureSize, string>> {
  const { data, info } = await sharp(Buffer.from(svg)).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const save = async (size: PictureSize): Promise<string> => {
    const bytes = await sharp(data, { raw: info }).resize(PICTURE_SIZES[size]).webp(WEBP).toBuffer();
    const path = picturePath(name, bytes);
    await writeFile(join(outDir, basename(path)), bytes);
    return path;
  };
  return { small: await save("small"), large: await save("large") };
}
