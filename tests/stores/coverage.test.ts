// The shop's rules and tags are written by hand. The library's analysis of each loader's queries shows that they cover
// every table and column that it reads.
import { EVERYTHING, type Rule } from "@cho-pho/cache";
import { afterAll, expect, test } from "vitest";
import { connect } from "@/db/client";
import { CACHE_CONFIG, cachedCatalog, cachedPrices } from "@/lib/cached";
import { parseListingQuery } from "@/lib/catalog/listing-query";
import { analyse, parse } from "@/packages/cache/src/track/analysis";
import { splitStatements } from "@/packages/cache/src/track/sql-text";
import { addCategory, startStores } from "../support/stores";

/** What loaders read and no tag of theirs follows, each with the reason that it needs none. */
const EXCUSED: [pattern: RegExp, reason: string][] = [
  [/ pictures\.\+$/, "A picture is seen only once a row refers to it, and cannot be deleted while one does."],
  [/^(pages|slug-.*) reads former_slugs\./, "A trigger writes it when a slug changes, and that change has the tag."],
  [/^listings-.* products\.in_stock$/, "The query gathers it for the listings under offers, and these do not use it."],
];

/** Triggers keep each column of this table equal to the one of the same name in `products`. */
const COPIES = { product_index: "products" };

const stores = await startStores();
const sent = [];
const sql = connect(stores.env.DATABASE_URL, { max: 1, debug: (_, text, __, types) => sent.push({ text, types }) });
afterAll(() => sql.end().then(stores.stop));

await addCategory(sql, 1);
await sql`INSERT INTO product_groups (id, slug, name, option_names) VALUES (1, 'shirt', 'Shirt', '{Size}')`;
await sql`
  INSERT INTO products (id, sku, name, category_id, price, group_id, options)
  VALUES (1, 'A', 'Shirt S', 1, 100, 1, '{S}'), (2, 'B', 'Cup', 1, 100, NULL, '{}')`;

/** Every load of every family, with the tags that its value gets and the statements that it sends. */
const loads = [];
const families = [];
const cache = {
  now: Date.now,
  family(options) {
    families.push(options);
    async function get(id) {
      sent.length = 0;
      const value = (await options.load([id])).get(id) ?? null;
      loads.push({ options, tags: [options.key(id), ...(options.tags?.(id, value) ?? [])], statements: [...sent] });
      return value;
    }
    return { get, getMany: async ([id]) => ({ values: [await get(id)] }) };
  },
};
const [shop, prices] = [cachedCatalog(cache, sql), cachedPrices(cache, sql)];
for (const read of [shop.shop, shop.covers, shop.featuredIds]) await read();
for (const locale of ["en", "vi"]) await shop.categories(locale).then(() => shop.product(1, locale));
for (const owner of ["categories", "text_pages"]) await shop.movedSlug(owner, "old");
for (const slug of ["shirt", "1"]) await shop.slug(slug);
for (const query of ["", "sort=name", "sort=newest", "sort=price-asc&sale=1&stock=1"])
  for (const scope of [1, "all"]) await shop.listing(scope, parseListingQuery(new URLSearchParams(query), "en"));
await shop.textPage("about");
await shop.cards([1]);
await prices.timelines.get(1);
await prices.groups.get(1);

const [{ catalog }] = await stores.sql`SELECT cho_pho_cache.catalog()`;
// What depends on the time has a `validUntil`, or holds a timeline.
for (const [oid, { name }] of Object.entries(catalog.routines))
  if (/^now$|_timestamp$/.test(name)) delete catalog.routines[oid];

const canGive = (pattern: string, tags: string[]): boolean =>
  pattern === EVERYTHING || tags.some((tag) => new RegExp(`^${pattern.replace(/\{\w+\}/g, ".+")}$`).test(tag));

/** `+` stands for a row that is inserted or deleted. */
function counts({ on = ["insert", "update", "delete"], columns, ignore, computed = {}, tags }: Rule, column): boolean {
  if (column === "+") return on.includes("insert") && on.includes("delete");
  const named = [...(columns ?? []), ...tags, ...Object.values(computed), "id"].join(" ").split(/\W+/);
  return on.includes("update") && (columns ? named.includes(column) : !ignore?.includes(column));
}

async function uncovered({ tags, statements }): Promise<string[]> {
  const found = [];
  for (const { text, types } of statements) {
    const query = await parse(stores.sql, splitStatements(text)[0], types, ["public"]);
    for (const { table, columns } of analyse(query, catalog).scans) {
      const source = COPIES[table.name] ?? table.name;
      const rules = (CACHE_CONFIG.tables[source] ?? []).filter((rule) => rule.tags.some((tag) => canGive(tag, tags)));
      for (const { name } of [{ name: "+" }, ...(columns === "all" ? Object.values(table.columns) : columns)])
        if (!rules.some((rule) => counts(rule, name))) found.push(`${tags[0]} reads ${source}.${name}`);
    }
  }
  return found;
}

test("every family has been loaded", () => {
  expect(new Set(loads.map(({ options }) => options)).size).toBe(families.length);
});

test("a rule gives one of a value's tags for each column that its loader reads", async () => {
  const found = [...new Set((await Promise.all(loads.map(uncovered))).flat())];
  expect(found.filter((read) => !EXCUSED.some(([pattern]) => pattern.test(read)))).toEqual([]);
  expect(EXCUSED.filter(([pattern]) => !found.some((read) => pattern.test(read)))).toEqual([]);
});
