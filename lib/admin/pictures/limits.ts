export const MAX_PICTURE_BYTES = 25_000_000;
export const MAX_PICTURE_PIXELS = 120_000_000;
export const PICTURE_RULES = `JPEG, PNG, WebP, AVIF, GIF or TIFF, up to ${MAX_PICTURE_BYTES / 1e6} MB and ${MAX_PICTURE_PIXELS / 1e6} megapixels`;
