import { eq, sql } from "drizzle-orm";
import { notFound } from "next/navigation";
import { db } from "../../../../../db/client";
import { posts } from "../../../../../db/schema";
import { getLikes, idOf } from "../../../../../lib/posts";

type Context = RouteContext<"/api/posts/[id]/likes">;

export async function GET(_: Request, { params }: Context): Promise<Response> {
  const likes = (await getLikes(await idOf(params))) ?? notFound();
  return Response.json({ likes }, { headers: { "Cache-Control": "no-store" } });
}

export async function POST(_: Request, { params }: Context): Promise<Response> {
  const [post] = await db
    .update(posts)
    .set({ likes: sql`${posts.likes} + 1` })
    .where(eq(posts.id, await idOf(params)))
    .returning({ likes: posts.likes });
  return Response.json(post ?? notFound());
}
