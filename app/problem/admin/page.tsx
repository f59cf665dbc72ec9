import type { Metadata } from "next";
import type { ReactNode } from "react";
import { currentAdmin } from "@/app/_handlers/admin";
import { AdminFrame } from "@/components/admin/frame";
import { EmptyState } from "@/components/empty-state";
import { noSuchPage } from "@/lib/platform/http/problem";
import { requestContext } from "@/lib/platform/http/request-context";

function explanation(): { title: string; detail: string } {
  const { status, message } = requestContext().problem ?? noSuchPage();
  return { title: status === 404 ? "Not found" : "That did not work", detail: message };
}

export function generateMetadata(): Metadata {
  return { title: explanation().title, robots: { index: false } };
}

/** The origin renders this in place of an admin page or form post that failed. */
export default async function AdminProblemPage(): Promise<ReactNode> {
  const { title, detail } = explanation();
  return (
    <AdminFrame signedIn={(await currentAdmin()) !== null} path="">
      <EmptyState title={title} level={1}>
        <p>{detail}</p>
        <a className="button primary" href="/admin">
          Go to the dashboard
        </a>
      </EmptyState>
    </AdminFrame>
  );
}
