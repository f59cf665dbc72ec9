import type { Price } from "@/lib/pricing/prices";

/** The id of the script that holds a product page's JSON-LD. */
export const PRODUCT_DATA_ID = "product-data";

/**
 * A product's JSON-LD with the `Offer` for this price, or with none: a search engine would keep an unconfirmed price
 * long after the shop had corrected it. The browser runs this too, so it uses nothing from its module.
 */
export function withOffer(jsonLd: string, offer: Price | undefined): string {
  const data = JSON.parse(jsonLd);
  const [product] = data["@graph"];
  delete product.offers;
  if (offer && !offer.unconfirmed) {
    const { price, listPrice, currency: priceCurrency, decimals = 0, stock, saleEndsAt } = offer;
    // JSON writes a number of up to 15 digits back as it was read, so this is exact.
    const decimal = (amount: number): number => Number(`${amount}e-${decimals}`);
    const priceType = "https://schema.org/StrikethroughPrice";
    product.offers = {
      "@type": "Offer",
      url: product.url,
      price: decimal(price),
      priceCurrency,
      availability: `https://schema.org/${stock === 0 ? "OutOfStock" : "InStock"}`,
      itemCondition: "https://schema.org/NewCondition",
      priceValidUntil: saleEndsAt ?? undefined,
      priceSpecification:
        price < listPrice
          ? { "@type": "UnitPriceSpecification", priceType, price: decimal(listPrice), priceCurrency }
          : undefined,
    };
  }
  return JSON.stringify(data).replaceAll("<", "\\u003c");
}
