import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireInspector } from "@/app/_handlers/inspector";
import { currentShop } from "@/components/frame/current-shop";
import { Outcome } from "@/components/outcome";
import { InspectView, SurveyView } from "@/learn/inspect/components/inspect-view";
import { surveyShop } from "@/learn/inspect/in-shop";
import { services } from "@/lib/origin/services";
import { Problem } from "@/lib/platform/http/problem";
import { queryParam } from "@/lib/platform/http/query";
import { requestContext } from "@/lib/platform/http/request-context";
import { offeredLocale } from "@/lib/platform/shop";
import { pathTo } from "@/lib/routes";
import { controlsFor } from "./controls";

export const metadata: Metadata = { title: "Header inspector", robots: { index: false, follow: false } };

export default async function InspectPage(): Promise<ReactNode> {
  await requireInspector();
  const typed = queryParam("path") || pathTo("home", offeredLocale(currentShop(), "en"));
  try {
    const survey = await surveyShop(services().settings, typed);
    return <SurveyView survey={survey} controls={await controlsFor(survey.productId)} />;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    requestContext().status = error.status;
    return (
      <InspectView path={typed}>
        <Outcome tone="bad">{error.message}</Outcome>
      </InspectView>
    );
  }
}
