import { Live } from "@cho-pho/cache/next/live";
import type { Metadata } from "next";
import Link from "next/link";
import type { ReactNode } from "react";
import "./style.css";

export const metadata: Metadata = { title: { default: "Fresh Ink", template: "%s · Fresh Ink" } };

export default function Layout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en">
      <body>
        <header>
          <Link href="/" className="name">
            Fresh Ink
          </Link>
          <Link href="/new">Write a post</Link>
        </header>
        <main>{children}</main>
        <footer>An example of @cho-pho/cache.</footer>
        <Live />
      </body>
    </html>
  );
}
