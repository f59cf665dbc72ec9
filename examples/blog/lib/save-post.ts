"use server";

import { eq } from "drizzle-orm";
import { redirect } from "next/navigation";
import { db } from "../db/client";
import { posts } from "../db/schema";

export interface Draft {
  id?: number;
  title: string;
  body: string;
  problem?: string;
}

/** A draft that cannot be saved comes back with its problem, so that nothing typed is lost. */
export async function savePost({ id }: Draft, form: FormData): Promise<Draft> {
  const field = (name: string): string => String(form.get(name) ?? "").trim();
  const values = { title: field("title"), body: field("body") };
  if (!values.title || !values.body) return { id, ...values, problem: "A post needs a title and some text." };

  const [saved] = id
    ? await db.update(posts).set(values).where(eq(posts.id, id)).returning()
    : await db.insert(posts).values(values).returning();
  if (!saved) return { ...values, problem: "This post has been deleted. Save again to publish it as a new one." };
  redirect(`/posts/${saved.id}`);
}
