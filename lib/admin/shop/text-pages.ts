import { eq } from "drizzle-orm";
import { z } from "zod";
import type { Queryable, Transaction } from "@/db/client";
import { onlyRow, orm } from "@/db/orm";
import { textPages } from "@/db/schema/shop";
import { typedText, wholeNumber } from "@/lib/platform/http/fields";
import { quote } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import type { Write } from "@/lib/platform/stores";
import { changedFields, conflict } from "../conflict";
import { slugOf } from "../slugs";

export type StoredTextPage = typeof textPages.$inferSelect;

/** Every page's footer links to each of them. */
const MAX_PAGES = 50;
const MAX_BODY = 100_000;
/** Room for both texts, as they are and as they were, in characters of several bytes. */
export const TEXT_PAGE_BYTES = 20 * MAX_BODY;

const TEXTS = ["slug", "title", "body", "titleVi", "bodyVi"] as const;

const fields = z.strictObject({
  slug: typedText(100).regex(/^[a-z0-9]+(-[a-z0-9]+)*$/, "must be small letters and digits, joined by hyphens"),
  title: typedText(100),
  body: typedText(MAX_BODY, 0),
  titleVi: typedText(100, 0),
  bodyVi: typedText(MAX_BODY, 0),
});

export const newTextPage = fields.partial().required({ title: true });

export const textPageEdit = fields.partial().extend({
  /** Its place among the pages, from 1. */
  position: wholeNumber(1, MAX_PAGES).optional(),
  /** The texts as the editor saw them. The edit is refused if one has changed since. */
  was: z.partialRecord(z.enum(TEXTS), z.string()).optional(),
});

export function listTextPages(sql: Queryable): Promise<StoredTextPage[]> {
  return orm(sql).select().from(textPages).orderBy(textPages.position, textPages.id);
}

export async function readTextPage(sql: Queryable, id: number): Promise<StoredTextPage> {
  const [page] = await orm(sql).select().from(textPages).where(eq(textPages.id, id));
  if (!page) throw new Problem(404, `There is no page ${id}.`);
  return page;
}

export function addTextPage(write: Write, given: z.output<typeof newTextPage>): Promise<StoredTextPage> {
  return write(async (tx) => {
    const others = await lockPages(tx);
    if (others.length >= MAX_PAGES) throw new Problem(409, `A shop can have at most ${MAX_PAGES} text pages.`);
    const slug = given.slug ?? slugOf(given.title, `page-${others.length + 1}`);
    refuseTaken(others, slug);
    const position = (others.at(-1)?.position ?? 0) + 1;
    return onlyRow(
      await orm(tx)
        .insert(textPages)
        .values({ ...given, slug, position })
        .returning(),
    );
  });
}

export function editTextPage(write: Write, id: number, edit: z.output<typeof textPageEdit>): Promise<StoredTextPage> {
  const { was = {}, position, ...texts } = edit;
  return write(async (tx) => {
    const others = (await lockPages(tx)).filter((other) => other.id !== id);
    const page = await readTextPage(tx, id);
    const changed = changedFields(page, was, texts);
    if (changed.length > 0) throw conflict(changed, { page });
    refuseTaken(others, texts.slug);
    await orm(tx)
      .update(textPages)
      .set({ title: page.title, ...texts })
      .where(eq(textPages.id, id));
    if (position) {
      const ids = others.toSpliced(position - 1, 0, page).map((placed) => placed.id);
      await tx`UPDATE text_pages SET position = array_position(${ids}::integer[], id)`;
    }
    return readTextPage(tx, id);
  });
}

export function removeTextPage(write: Write, id: number): Promise<void> {
  return write(async (tx) => {
    await readTextPage(tx, id);
    await orm(tx).delete(textPages).where(eq(textPages.id, id));
  });
}

/** The addresses and the order belong to all the pages together, so writers take turns. Readers are not held up. */
async function lockPages(tx: Transaction): Promise<StoredTextPage[]> {
  await tx`LOCK TABLE text_pages IN SHARE ROW EXCLUSIVE MODE`;
  return listTextPages(tx);
}

function refuseTaken(others: StoredTextPage[], slug: string | undefined): void {
  const owner = others.find((other) => other.slug === slug);
  if (!owner) return;
  const message = `The page ${quote(owner.title)} already has the address /pages/${slug}.`;
  throw new Problem(409, message, { errors: [{ field: "slug", message }] });
}
