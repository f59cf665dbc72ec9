import { findProduct } from "@/lib/catalog/pages/product";
import { Problem } from "@/lib/platform/http/problem";
import { LANGUAGE_TAGS } from "@/lib/platform/i18n/format";
import { PRICES } from "@/lib/platform/i18n/prices";
import { type PriceLine, priceLines } from "@/lib/pricing/price-lines";
import { getPrices, type Price } from "@/lib/pricing/prices";
import { type Match, pathTo, ROUTES } from "@/lib/routes";
import { PRODUCT_DATA_ID, withOffer } from "@/lib/seo/offer";
import { escapeXml } from "@/lib/seo/xml";
import { type Exchange, send } from "./exchange";
import { addressOf, findPage } from "./pages";
import type { Renderer } from "./renderer";

/** Each holds its formatters, which are slow to make. */
const wordings: Record<string, ReturnType<typeof priceLines>> = {};

/** The cached product page with the price put in, for crawlers that run no scripts. It takes no render of its own. */
export async function serveLiveProduct(exchange: Exchange, renderer: Renderer, match: Match): Promise<void> {
  const { locale } = match;
  const { catalog, prices, shop } = exchange.services;
  const { id } = await findProduct(catalog, match.param);
  const param = String(id);
  const route = ROUTES.product;
  const address = addressOf({ name: "product", route, locale, param }, route.load, pathTo("product", locale, id), "");
  const page = await findPage(exchange, renderer, address, renderer.validators.get(address.url));
  const { headers, body } = await page.html();
  // The price is read last, because a render may have waited for its turn.
  const [price] = (await getPrices(prices, [id])).prices;
  if (!price) throw new Problem(404, `There is no product ${id}.`);
  const { timeZone } = shop.last();
  const key = `${locale} ${timeZone}`;
  wordings[key] ??= priceLines(PRICES[locale], LANGUAGE_TAGS[locale], timeZone);
  send(exchange, 200, { ...headers }, withPrice(body, price, wordings[key](price, true)));
}

/**
 * Does to the HTML what `paintPrices` does in the browser. React escapes `<` in text and in its data, so the product's
 * own words can never be taken for one of these tags.
 */
function withPrice(html: Buffer, price: Price, lines: PriceLine[]): Buffer {
  const parts: Buffer[] = [];
  let done = 0;
  /** Changes what stands between the next `opening` and the `closing` after it. */
  function edit(opening: string, closing: string, change: (content: string) => string): void {
    const tag = html.indexOf(opening, done);
    if (tag < 0) throw new Error(`The product page has no ${opening}`);
    const start = tag + opening.length;
    const end = html.indexOf(closing, start);
    parts.push(html.subarray(done, start), Buffer.from(change(html.toString("utf8", start, end))));
    done = end;
  }
  const tag = lines.map(([name, className, text]) => `<${name} class="${className}">${escapeXml(text)}</${name}>`);
  edit(`<p class="price detailed" data-price="${price.id}">`, "</p>", () => tag.join(""));
  // The frame that shows the price to a browser without scripts.
  edit("<noscript>", "</noscript>", () => "");
  edit('<button id="buy"', ">", (attributes) => (price.stock === 0 ? ` disabled${attributes}` : attributes));
  edit(`<script type="application/ld+json" id="${PRODUCT_DATA_ID}">`, "</script>", (data) => withOffer(data, price));
  return Buffer.concat([...parts, html.subarray(done)]);
}
