import Link from "next/link";
import type { ReactNode } from "react";

export default function NotFound(): ReactNode {
  return (
    <>
      <h1>There is no such post.</h1>
      <Link href="/">See all posts</Link>
    </>
  );
}
