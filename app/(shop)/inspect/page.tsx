import type { Metadata } from "next";
import type { ReactNode } from "react";
import { InspectView, RefusedView } from "@/components/inspect/inspect-view";
import { Problem } from "@/lib/http/problem";
import { queryParam } from "@/lib/http/query";
import { pathTo } from "@/lib/http/routes";
import { visit } from "@/lib/http/visit";
import { controlsFor } from "@/lib/inspect/controls";
import { surveyShop } from "@/lib/inspect/in-shop";
import { shop } from "@/lib/shop";

export const metadata: Metadata = { title: "Header inspector", robots: { index: false, follow: false } };

export default async function InspectPage(): Promise<ReactNode> {
  const typed = queryParam("path") || pathTo("home", "en");
  try {
    const survey = await surveyShop(shop(), typed);
    return <InspectView survey={survey} controls={await controlsFor(shop(), survey.productId)} />;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    visit().status = error.status;
    return <RefusedView typed={typed} reason={error.message} />;
  }
}
