import { ReadableStream as NodeStream } from "node:stream/web";
import type { PendingQuery } from "postgres";
import type { Queryable } from "@/db/client";
import { picturedProducts } from "@/lib/catalog/cards";
import { categoryName, description } from "@/lib/catalog/columns";
import { englishName } from "@/lib/catalog/variants";
import type { Locale } from "@/lib/platform/i18n/locale";
import { pathTo } from "@/lib/routes";
import type { CrawlSource } from "./crawl";
import { type FeedItem, feedItem } from "./feed-item";
import { element, XML_DECLARATION } from "./xml";

/** Few enough that writing their XML holds up other requests for a millisecond or two. */
const BATCH = 200;

/** As many as Merchant Center takes. */
const MORE_PICTURES = 10;

interface Batch {
  xml: Buffer;
  /** Undefined after the last product. */
  lastId: number | undefined;
}

/**
 * Every product with its price as of now, for Google Merchant Center. Each batch is one short query, made only when
 * the reader has taken the one before, so a slow reader holds no connection and no snapshot.
 */
export async function merchantFeed(source: CrawlSource, locale: Locale): Promise<ReadableStream<Uint8Array>> {
  const { publicUrl } = source;
  // The XML is written in the queue too, so that many readers cost the serving thread one batch at a time.
  const batchAfter = (id: number): Promise<Batch> =>
    source.queue(async () => {
      const items = await loadItems(source.sql, locale, id);
      const xml = Buffer.from(items.map((item) => feedItem(item, publicUrl, locale)).join(""));
      return { xml, lastId: items.at(-1)?.id };
    });
  // Read before the answer begins, so that an absent database is a 503 and not half a feed.
  let batch = await batchAfter(0);
  const { name } = await source.catalog.shop();

  const about =
    element("title", name) + element("link", publicUrl + pathTo("home", locale)) + element("description", name);

  async function* parts(): AsyncGenerator<Buffer> {
    yield Buffer.from(
      `${XML_DECLARATION}<rss version="2.0" xmlns:g="http://base.google.com/ns/1.0"><channel>${about}\n`,
    );
    while (batch.lastId !== undefined) {
      yield batch.xml;
      batch = await batchAfter(batch.lastId);
    }
    yield Buffer.from("</channel></rss>\n");
  }
  return NodeStream.from(parts()) as ReadableStream<Uint8Array>;
}

export function loadItems(sql: Queryable, locale: Locale, afterId: number): PendingQuery<FeedItem[]> {
  // Chosen apart from the joins. In a shop with few pictures, the planner would join every later product, and then sort.
  const batch = sql`ARRAY(SELECT id FROM products WHERE id > ${afterId} AND NOT archived ORDER BY id LIMIT ${BATCH})`;
  return sql<FeedItem[]>`
    SELECT p.id, p.sku, p.name, ${description(sql, locale)} AS description, ${categoryName(sql, locale)} AS category,
      picture.large AS picture, p.stock IS DISTINCT FROM 0 AS in_stock, p.price AS list_price, offer.price, now() AS read_at,
      offer.sale_ends_at, ${englishName(sql, locale)} AS name_en, p.group_id, grouped.slug, p.options,
      coalesce(grouped.option_names, '{}') AS option_names,
      ARRAY(
        SELECT more.large FROM group_pictures JOIN pictures more ON more.id = picture_id
        WHERE group_id = p.group_id AND more.id <> picture.id ORDER BY position LIMIT ${MORE_PICTURES}
      ) AS more_pictures
    FROM ${picturedProducts(sql)} LEFT JOIN product_groups grouped ON grouped.id = p.group_id,
      price_at(p.id, p.price, now()) AS offer
    WHERE p.id = ANY(${batch})
    ORDER BY p.id`;
}
