import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Editor } from "../../components/editor";

export const metadata: Metadata = { title: "Write a post" };

export default function NewPage(): ReactNode {
  return (
    <>
      <h1>Write a post</h1>
      <Editor post={{ title: "", body: "" }} />
    </>
  );
}
