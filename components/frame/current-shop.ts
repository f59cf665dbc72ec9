import { SAMPLE_SETTINGS } from "@/db/schema/shop";
import { requestContext } from "@/lib/platform/http/request-context";
import { formatDateTime } from "@/lib/platform/i18n/format";
import type { Locale } from "@/lib/platform/i18n/locale";
import { NEW_SHOP, type Shop } from "@/lib/platform/shop";

/** Pages that no origin renders, such as those of the benchmarks' baseline, are framed as the sample's are. */
const SAMPLE: Shop = { ...NEW_SHOP, ...SAMPLE_SETTINGS };

/** The shop that the page being rendered belongs to. On a public page it is the very one that the ETag covers. */
export function currentShop(): Shop {
  return requestContext().shop ?? SAMPLE;
}

/** A moment as the shop's own clock shows it. */
export function shopTime(moment: Date | string, locale: Locale): string {
  return formatDateTime(moment, locale, currentShop().timeZone);
}
