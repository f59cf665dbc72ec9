import { desc, eq } from "drizzle-orm";
import { cacheLife } from "next/cache";
import { notFound } from "next/navigation";
import { db } from "../db/client";
import { posts } from "../db/schema";

export type Post = Omit<typeof posts.$inferSelect, "likes">;

/** No page reads the count of likes, so a like leaves every page cached. */
const columns = { id: posts.id, title: posts.title, body: posts.body, publishedAt: posts.publishedAt };

/** The id in a URL. Anything that cannot be one is a 404. */
export async function idOf(params: Promise<{ id: string }>): Promise<number> {
  const { id } = await params;
  return /^[1-9]\d{0,8}$/.test(id) ? Number(id) : notFound();
}

export async function listPosts(): Promise<Post[]> {
  "use cache";
  cacheLife("max");
  return db.select(columns).from(posts).orderBy(desc(posts.publishedAt));
}

/** A missing post is cached too, and its 404 ends when the row is inserted. */
export async function getPost(id: number): Promise<Post | undefined> {
  "use cache";
  cacheLife("max");
  const [post] = await db.select(columns).from(posts).where(eq(posts.id, id));
  return post;
}

export async function getLikes(id: number): Promise<number | undefined> {
  "use cache";
  cacheLife("max");
  const [post] = await db.select({ likes: posts.likes }).from(posts).where(eq(posts.id, id));
  return post?.likes;
}
