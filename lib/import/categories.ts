import type { Queryable } from "@/db/client";
import { orm } from "@/db/orm";
import { categories } from "@/db/schema/catalog";
import { slugOf } from "@/lib/admin/slugs";
import { Unreadable } from "@/lib/spreadsheets/report";
import { nameKey } from "./names";
import type { Batch } from "./types";

/** Every page lists the categories, so a column of thousands of values is surely something else. */
const MAX_NEW_CATEGORIES = 1000;

/** For a new product that the file puts in no category. */
export const DEFAULT_CATEGORY = "Other";

/** The shop's categories, and those that an import adds. A file may name one in either language, or by its slug. */
export class Categories {
  readonly added: Batch["newCategories"] = [];
  readonly #ids: Map<string, number>;
  readonly #names: Map<number | undefined, string>;
  readonly #slugs: Set<string>;

  constructor(rows: (typeof categories.$inferSelect)[]) {
    this.#ids = new Map(
      (["slug", "nameVi", "name"] as const).flatMap((column) => rows.map((row) => [nameKey(row[column]), row.id])),
    );
    this.#names = new Map(rows.map(({ id, name }) => [id, name]));
    this.#slugs = new Set(rows.map(({ slug }) => slug));
  }

  static async load(sql: Queryable): Promise<Categories> {
    return new Categories(await orm(sql).select().from(categories).orderBy(categories.id));
  }

  countUnknown(names: string[]): number {
    return new Set(names.map(nameKey).filter((key) => !this.#ids.has(key))).size;
  }

  /** Of two categories with one name, it is the one that the product is in. */
  find(name: string, presentId?: number): number | undefined {
    const key = nameKey(name);
    return nameKey(this.#names.get(presentId) ?? "") === key ? presentId : this.#ids.get(key);
  }

  nameOf(id: number): string | undefined {
    return this.#names.get(id);
  }

  add(name: string, id: number): number {
    if (this.added.length === MAX_NEW_CATEGORIES)
      throw new Unreadable(name, `would make more than ${MAX_NEW_CATEGORIES} new categories`);
    const base = slugOf(name, "category");
    let slug = base;
    for (let n = 2; this.#slugs.has(slug); n++) slug = `${base}-${n}`;
    this.#slugs.add(slug);
    this.#ids.set(nameKey(name), id);
    this.#names.set(id, name);
    this.added.push({ id, slug, name });
    return id;
  }
}
