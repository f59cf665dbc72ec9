import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { connection } from "next/server";
import { type ReactNode, Suspense } from "react";
import { Editor } from "../../../components/editor";
import { getPost, idOf } from "../../../lib/posts";

type Props = PageProps<"/edit/[id]">;

export const metadata: Metadata = { title: "Edit a post" };

/** It is rendered for each visit, so that nobody edits a copy that their browser has prefetched. */
async function CurrentPost({ params }: Pick<Props, "params">): Promise<ReactNode> {
  await connection();
  const { id, title, body } = (await getPost(await idOf(params))) ?? notFound();
  return <Editor key={title + body} post={{ id, title, body }} />;
}

export default function EditPage({ params }: Props): ReactNode {
  return (
    <>
      <h1>Edit a post</h1>
      <Suspense>
        <CurrentPost params={params} />
      </Suspense>
    </>
  );
}
