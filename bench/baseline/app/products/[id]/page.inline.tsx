import { unstable_cache } from "next/cache";
import type { ReactNode } from "react";
import { formatMoney } from "@/lib/pricing/money";
import { selectPrices } from "../../../cache-aside";
import { load, Product, type Props } from "../../../product-page";
import { sql } from "../../../stores";

export { generateMetadata, generateStaticParams } from "../../../product-page";

export const revalidate = 31_536_000;

export default async function ProductPage({ params }: Props): Promise<ReactNode> {
  const props = await load((await params).id);
  const ids = [props.view.product, ...props.view.related].map(({ id }) => id);
  const tags = ids.map((id) => `price-${id}`);
  const prices = await unstable_cache(() => selectPrices(sql(), ids), tags, { tags })();
  return (
    <Product {...props}>
      {prices.map(({ id, price }) => (
        <data key={id} value={`${id}:${price}`}>
          {formatMoney(price, "en")}
        </data>
      ))}
    </Product>
  );
}
