import { fullName } from "@/lib/catalog/variants";
import type { ProductDetails } from "@/lib/catalog/views";
import type { Locale } from "@/lib/platform/i18n/locale";
import { pathTo } from "@/lib/routes";
import { isPlaceholder } from "./placeholder";
import { variantAttributes } from "./variant-attributes";

/** A product page's JSON-LD. A price here would be cached with the page, so `withOffer` adds `offers` later. */
export function productData(details: ProductDetails, locale: Locale, publicUrl: string): object {
  const { product, pictures, group, canonical } = details;
  const { id, name, nameEn, sku, description } = product;
  const url = publicUrl + pathTo("product", locale, canonical);
  const images = pictures.flatMap(({ large }) => (isPlaceholder(large) ? [] : publicUrl + large));
  const data = {
    "@type": "Product",
    name,
    alternateName: nameEn || undefined,
    sku,
    description,
    url,
    image: images.length > 1 ? images : images[0],
  };
  if (!group?.options.length) return data;

  const { known, others } = variantAttributes(group.options);
  const values = group.options.map(({ value }) => value);
  return {
    ...data,
    ...known,
    name: fullName(name, "", values),
    // An offer's address has to open with this variant chosen.
    url: publicUrl + pathTo("product", locale, id),
    additionalProperty: others.map(({ name, value }) => ({ "@type": "PropertyValue", name, value })),
    isVariantOf: {
      "@type": "ProductGroup",
      productGroupID: String(group.id),
      name: group.name,
      url,
      variesBy: Object.keys(known).map((attribute) => `https://schema.org/${attribute}`),
    },
  };
}
