import { readableOn, textOn } from "@/lib/platform/colour";

/** Of the backgrounds in `tokens.css` that the accent stands on, those with the least contrast, in either theme. */
const HARDEST = { day: "#f3ead8", night: "#2c2c30" };

/** The custom properties that `tokens.css` paints a shop of this colour with. */
export function palette(colour: string): Record<`--${string}`, string> {
  return {
    "--brand": colour,
    "--on-brand": textOn(colour),
    "--accent-day": readableOn(HARDEST.day, colour),
    "--accent-night": readableOn(HARDEST.night, colour),
  };
}
