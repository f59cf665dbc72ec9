import type { Metadata } from "next";
import Link from "next/link";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { Likes } from "../../../components/likes";
import { Published } from "../../../components/published";
import { getPost, idOf } from "../../../lib/posts";

type Props = PageProps<"/posts/[id]">;

/** One id makes the route static. Every other post is rendered on its first visit, and then cached in the same way. */
export const generateStaticParams = (): { id: string }[] => [{ id: "1" }];

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: (await getPost(await idOf(params)))?.title };
}

export default async function PostPage({ params }: Props): Promise<ReactNode> {
  const { id, title, body, publishedAt } = (await getPost(await idOf(params))) ?? notFound();
  return (
    <article>
      <Published at={publishedAt} />
      <h1>{title}</h1>
      <p className="text">{body}</p>
      <div className="actions">
        <Likes id={id} />
        <Link href={`/edit/${id}`}>Edit</Link>
      </div>
    </article>
  );
}
