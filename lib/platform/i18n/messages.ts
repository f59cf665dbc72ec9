import type { Locale } from "./locale";

/** One subject's messages. English sets the shape, so a missing or misspelt Vietnamese one does not compile. */
export function defineMessages<Messages>(both: { en: Messages; vi: NoInfer<Messages> }): Record<Locale, Messages> {
  return both;
}
