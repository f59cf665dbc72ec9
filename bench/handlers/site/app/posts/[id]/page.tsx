import type { ReactNode } from "react";
import { getTitle } from "../../posts";

export const generateStaticParams = (): { id: string }[] => [{ id: "built" }];

export default async function Post({ params }: PageProps<"/posts/[id]">): Promise<ReactNode> {
  return <h1>{await getTitle((await params).id)}</h1>;
}
