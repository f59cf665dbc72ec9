import Link from "next/link";
import type { ReactNode } from "react";
import { Published } from "../components/published";
import { listPosts } from "../lib/posts";

export default async function Home(): Promise<ReactNode> {
  const posts = await listPosts();
  return (
    <>
      <h1>Cached everywhere, and fresh within a second.</h1>
      {posts.length === 0 && <p>There are no posts yet.</p>}
      {posts.map(({ id, title, body, publishedAt }) => (
        <article key={id} className="teaser">
          <Published at={publishedAt} />
          <h2>
            <Link href={`/posts/${id}`}>{title}</Link>
          </h2>
          <p>{body.split("\n")[0]}</p>
        </article>
      ))}
    </>
  );
}
