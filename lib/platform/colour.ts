/** Colours as `#rrggbb`, and their contrast as WCAG 2 defines it. */

const BLACK = "#000000";
const WHITE = "#ffffff";

/** What the plain theme uses until the merchant picks a colour. */
export const PLAIN_COLOUR = "#27384d";

const channels = (colour: string): number[] => [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));

function luminance(colour: string): number {
  const linear = channels(colour).map((value) => (value <= 10 ? value / 3294.6 : ((value + 14.025) / 269.025) ** 2.4));
  const [red, green, blue] = linear as [number, number, number];
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

export function contrast(one: string, other: string): number {
  const ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

/** Black or white. One of them has a contrast of at least 4.5 with any colour. */
export function textOn(background: string): string {
  return contrast(background, WHITE) >= contrast(background, BLACK) ? WHITE : BLACK;
}

/** The colour, made just dark or light enough to be read as text on `background`. */
export function readableOn(background: string, colour: string): string {
  const target = textOn(background) === WHITE ? 255 : 0;
  for (let step = 0; ; step++) {
    const mixed = channels(colour).map((value) => Math.round(value + ((target - value) * step) / 20));
    const candidate = `#${Buffer.from(mixed).toString("hex")}`;
    if (contrast(background, candidate) >= 4.5) return candidate;
  }
}
