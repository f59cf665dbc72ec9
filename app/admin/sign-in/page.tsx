import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { currentAdmin } from "@/app/_handlers/admin";
import { AdminSignIn } from "@/components/admin/sign-in";
import { services } from "@/lib/origin/services";
import { queryParam } from "@/lib/platform/http/query";

export const metadata: Metadata = { title: "Admin sign-in" };

export default async function AdminSignInPage(): Promise<ReactNode> {
  if (await currentAdmin()) redirect("/admin");
  const enabled = Boolean(services().settings.ADMIN_PASSWORD);
  return <AdminSignIn enabled={enabled} refused={queryParam("refused")} next={queryParam("next")} />;
}
