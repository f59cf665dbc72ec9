import { SAMPLE_SETTINGS } from "@/db/schema/shop";
import { requestContext } from "@/lib/platform/http/request-context";
import { NEW_SHOP, type Shop } from "@/lib/platform/shop";

/** Pages that no origin renders, such as those of the benchmarks' baseline, are framed as the sample's are. */
const SAMPLE: Shop = { ...NEW_SHOP, ...SAMPLE_SETTINGS };

/** The shop that the page being rendered belongs to. On a public page it is the very one that the ETag covers. */
export function currentShop(): Shop {
  return requestContext().shop ?? SAMPLE;
}
