import type { Transaction } from "@/db/client";
import { plainWords } from "@/lib/spreadsheets/text";

/** A name's Latin letters and digits, joined by hyphens. A name without a letter gets `fallback`, so it is never an id. */
export function slugOf(name: string, fallback: string): string {
  const slug = (
    plainWords(name)
      .slice(0, 80)
      .match(/[a-z0-9]+/g) ?? []
  ).join("-");
  return /[a-z]/.test(slug) ? slug : [fallback, slug].filter(Boolean).join("-");
}

/** `slug`, or the first of `slug-2`, `slug-3` and so on that no other row has. */
export async function freeSlug(tx: Transaction, table: "categories" | "product_groups", slug: string): Promise<string> {
  await tx`SELECT pg_advisory_xact_lock(hashtext(${`${table} ${slug}`}))`;
  const similar = await tx<{ slug: string }[]>`SELECT slug FROM ${tx(table)} WHERE starts_with(slug, ${slug})`;
  const taken = new Set(similar.map((row) => row.slug));
  let free = slug;
  for (let number = 2; taken.has(free); number++) free = `${slug}-${number}`;
  return free;
}
