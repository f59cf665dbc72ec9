import { eq } from "drizzle-orm";
import { z } from "zod";
import type { Queryable } from "@/db/client";
import { orm } from "@/db/orm";
import { categories } from "@/db/schema/catalog";
import { tags } from "@/lib/catalog/tags";
import { wholeNumber } from "@/lib/platform/http/fields";
import { MAX_ID, quote } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";

export const purgeTarget = z
  .strictObject({
    product: wholeNumber(1, MAX_ID),
    category: z.string("must be a category's slug"),
    all: z.literal(true, "must be true"),
    tags: z
      .array(z.string().regex(/^[a-z0-9-]{1,64}$/, "must be a tag from a Surrogate-Key header"))
      .min(1)
      .max(200),
  })
  .partial()
  .refine((target) => Object.keys(target).length === 1, "Give exactly one of product, category, all and tags.");

/** A product need not exist: its pages can outlive it. */
export async function tagsOf(sql: Queryable, target: z.output<typeof purgeTarget>): Promise<string[]> {
  if (target.tags) return target.tags;
  if (target.product) return [tags.product(target.product)];
  if (target.category === undefined) return [tags.allPages];
  const [category] = await orm(sql).select().from(categories).where(eq(categories.slug, target.category));
  if (!category) throw new Problem(404, `There is no category ${quote(target.category)}.`);
  return [tags.category(category.id)];
}
