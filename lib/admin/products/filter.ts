import { beforeParam, queryParam } from "@/lib/platform/http/query";
import type { ProductFilter } from "./read";

/** The filter in the request's query, for the page and the API alike. */
export function productFilter(): ProductFilter {
  return { q: queryParam("q").trim(), category: queryParam("category"), before: beforeParam() };
}
