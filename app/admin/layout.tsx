import type { Metadata } from "next";
import type { ReactNode } from "react";
import { currentAdmin } from "@/app/_handlers/admin";
import { AdminFrame } from "@/components/admin/frame";
import { requestContext } from "@/lib/platform/http/request-context";
import { splitUrl } from "@/lib/platform/http/split-url";

export const metadata: Metadata = { robots: { index: false } };

/** This only chooses what the bar shows. Each page checks the sign-in for itself. */
export default async function AdminLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const signedIn = (await currentAdmin()) !== null;
  return (
    <AdminFrame signedIn={signedIn} path={splitUrl(requestContext().url)[0]}>
      {children}
    </AdminFrame>
  );
}
