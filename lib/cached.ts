/** Everything that is cached: which rows make which tags stale, and which values carry those tags. */
import {
  type Cache,
  type CacheConfig,
  defineConfig,
  EVERYTHING,
  type Family,
  type FamilyOptions,
} from "@cho-pho/cache";
import { drizzleRules } from "@cho-pho/cache/drizzle";
import type { Sql } from "@/db/client";
import { categories, groupPictures, pictures, productGroups, products, salePrices } from "@/db/schema/catalog";
import { shopSettings, textPages } from "@/db/schema/shop";
import { type CardRecord, loadCards, loadFeaturedIds, oneCardAGroup } from "@/lib/catalog/cards";
import { type Category, type Cover, loadCategories, loadCovers } from "@/lib/catalog/categories";
import { loadSlugMoves, type SlugMove, type SlugOwner } from "@/lib/catalog/former-slugs";
import { dependsOnOffers } from "@/lib/catalog/listing-query";
import type { Slice } from "@/lib/catalog/listing-sql";
import { type Block, getListing, loadBlock } from "@/lib/catalog/listings";
import type { Catalog } from "@/lib/catalog/pages/page";
import { loadProducts, loadSlugs, type ProductRecord, type SlugRecord } from "@/lib/catalog/product";
import { createSearcher } from "@/lib/catalog/search/search";
import { loadShop } from "@/lib/catalog/shop";
import { tags } from "@/lib/catalog/tags";
import { loadTextPage, type TextPage } from "@/lib/catalog/text-pages";
import type { Locale } from "@/lib/platform/i18n/locale";
import type { Shop } from "@/lib/platform/shop";
import { loadOneByOne } from "@/lib/platform/work-queue";
import { type GroupTimeline, loadGroupTimelines } from "@/lib/pricing/group-prices";
import type { PriceSource } from "@/lib/pricing/prices";
import { loadTimelines, type Timeline } from "@/lib/pricing/timeline";

const watch = drizzleRules({ casing: "snake_case" });

/** What decides whether a product is listed or found, and where. */
const LISTED = ["sku", "name", "nameEn", "options", "groupId", "createdAt", "archived"] as const;

export const CACHE_CONFIG: CacheConfig = defineConfig({
  allPagesTag: tags.allPages,
  tables: {
    ...watch(
      products,
      // Any column that is not ignored counts, so a new one needs no change here.
      { tags: [tags.product("{id}"), tags.group("{groupId}")], ignore: ["price", "stock", "createdAt"] },
      { tags: [tags.price("{id}")], columns: ["price", "stock", "archived"], purge: false },
      { tags: [tags.assortment], columns: ["categoryId", "archived"] },
      {
        tags: [tags.listings("{categoryId}"), tags.listings("all")],
        columns: LISTED,
      },
      {
        tags: [tags.offers("{categoryId}"), tags.offers("all")],
        computed: { in_stock: "stock IS DISTINCT FROM 0" },
        columns: [...LISTED, "price", "in_stock"],
        // A new price does not wait for a poll. NOTIFY takes a server-wide lock, but a checkout seldom changes these.
        notify: true,
      },
    ),
    ...watch(
      productGroups,
      { tags: [tags.group("{id}")] },
      { tags: [tags.slug("{slug}")], columns: ["slug"], purge: false },
      {
        tags: [tags.listings("{category_id}"), tags.offers("{category_id}"), tags.listings("all"), tags.offers("all")],
        // This gives a row for each category, in case the variants are spread over several.
        computed: {
          category_id: "unnest(ARRAY(SELECT DISTINCT category_id FROM products WHERE group_id = changed.id))",
        },
        columns: ["name", "nameEn", "optionNames"],
        on: ["update"],
      },
    ),
    ...watch(groupPictures, { tags: [tags.group("{groupId}")] }),
    ...watch(
      salePrices,
      { tags: [tags.price("{productId}")], purge: false },
      {
        tags: [tags.offers("{category_id}"), tags.offers("all")],
        computed: { category_id: "SELECT category_id FROM products WHERE id = changed.product_id" },
      },
    ),
    // Every page shows the settings, and links to the text pages.
    ...watch(shopSettings, { tags: [tags.allPages] }),
    ...watch(textPages, { tags: [tags.allPages], ignore: ["body", "bodyVi"] }, { tags: [tags.textPage("{slug}")] }),
    // Too many values hold a category's name or a shared picture to name them, and these seldom change.
    ...watch(categories, { tags: [EVERYTHING], always: true }),
    ...watch(pictures, { tags: [EVERYTHING], on: ["update"] }),
  },
});

export function cachedPrices(cache: Cache, sql: Sql): PriceSource {
  const load = (ids: number[]): Promise<Map<number, Timeline>> => loadTimelines(sql, ids);
  return {
    timelines: cache.family<number, Timeline>({ version: 2, key: tags.price, load }),
    groups: cache.family<number, GroupTimeline>({
      version: 2,
      key: tags.group,
      variant: () => "prices",
      tags: (_, variants) => variants?.map(({ id }) => tags.price(id)) ?? [],
      load: (ids) => loadGroupTimelines(sql, ids),
      // A group may have a hundred variants, which are too many to copy for each poll or to load 500 groups of.
      frozen: true,
      batchSize: 24,
    }),
    now: cache.now,
  };
}

export interface CachedCatalog extends Catalog {
  /** A running count. An answer during which it rose may hold a stale value, so no shared cache may keep that. */
  unconfirmedReads(): number;
}

export function cachedCatalog(cache: Pick<Cache, "family">, sql: Sql): CachedCatalog {
  let unconfirmedReads = 0;
  /** While PostgreSQL is away, `get` gives the last value that the cache saw, and counts that it did. */
  function family<Id, Value>(options: FamilyOptions<Id, Value>): Family<Id, Value> {
    const made = cache.family(options);
    return Object.assign(made, { get: async (id: Id) => (await read(made, [id]))[0] ?? null });
  }
  async function read<Id, Value>(from: Family<Id, Value>, ids: Id[]): Promise<(Value | null)[]> {
    const { values, source } = await from.getMany(ids);
    if (source === "unconfirmed") unconfirmedReads++;
    return values;
  }

  const shop = family<"shop", Shop>({
    version: 2,
    key: () => tags.allPages,
    variant: () => "shop",
    ...loadOneByOne<"shop", Shop>(() => loadShop(sql)),
  });
  const texts = family<string, Record<Locale, TextPage> | null>({
    version: 1,
    key: tags.textPage,
    ...loadOneByOne((slug: string) => loadTextPage(sql, slug)),
  });
  const categoryLists = family<Locale, Category[]>({
    version: 1,
    key: () => "categories",
    variant: (locale) => locale,
    ...loadOneByOne((locale: Locale) => loadCategories(sql, locale)),
  });
  const productsIn = (locale: Locale): Family<number, ProductRecord> =>
    family({
      version: 2,
      key: tags.product,
      variant: () => locale,
      tags: (_, record) => (record?.group ? [tags.group(record.group.id)] : []),
      load: (ids) => loadProducts(sql, ids, locale),
    });
  const records = { en: productsIn("en"), vi: productsIn("vi") };
  const slugs = family<string, SlugRecord>({
    version: 3,
    key: tags.slug,
    tags: (slug, record) => [
      ...(record ? [tags.group(record.groupId)] : []),
      ...(/^\d+$/.test(slug) ? [tags.product(Number(slug))] : []),
    ],
    load: (wanted) => loadSlugs(sql, wanted),
  });
  const slugMoves = family<SlugOwner, SlugMove[]>({
    version: 1,
    key: () => tags.allPages,
    variant: (owner) => `former-${owner}`,
    ...loadOneByOne((owner: SlugOwner) => loadSlugMoves(sql, owner)),
  });
  const cards = family<number, CardRecord>({
    version: 3,
    key: tags.product,
    variant: () => "card",
    tags: (_, record) => (record?.card.group ? [tags.group(record.card.group.id)] : []),
    load: (ids) => loadCards(sql, ids),
  });
  const featured = family<"all", number[]>({
    version: 2,
    key: tags.listings,
    variant: () => "featured",
    ...loadOneByOne<"all", number[]>(() => loadFeaturedIds(sql)),
  });
  const covers = family<"all", Cover[]>({
    version: 2,
    key: () => tags.assortment,
    variant: () => "covers",
    ...loadOneByOne<"all", Cover[]>(() => loadCovers(sql)),
  });
  // A block holds ids alone, because a listing's tag is not invalidated when a product's picture changes.
  const blocks = family<Block, Slice>({
    version: 3,
    key: (block) => (dependsOnOffers(block) ? tags.offers(block.scope) : tags.listings(block.scope)),
    variant: ({ sort, byEnglishName, band, sale, stock, offset }) =>
      [sort, byEnglishName, band, sale, stock, offset].join(),
    validUntil: ({ validUntil }) => validUntil,
    ...loadOneByOne((block: Block) => loadBlock(sql, block)),
  });

  return {
    ...createSearcher(sql),
    unconfirmedReads: () => unconfirmedReads,
    shop: async () => (await shop.get("shop")) as Shop,
    textPage: (slug) => texts.get(slug),
    categories: async (locale) => (await categoryLists.get(locale)) ?? [],
    covers: async () => (await covers.get("all")) ?? [],
    product: (id, locale) => records[locale].get(id),
    slug: (slug) => slugs.get(slug),
    movedSlug: async (owner, former) => (await slugMoves.get(owner))?.find((move) => move.former === former)?.slug,
    cards: async (ids, categoryId) =>
      oneCardAGroup(
        (await read(cards, ids)).flatMap((record) =>
          record && record.categoryId === (categoryId ?? record.categoryId) ? record.card : [],
        ),
      ),
    featuredIds: async () => (await featured.get("all")) ?? [],
    listing: (scope, query) => getListing(blocks, scope, query),
  };
}
