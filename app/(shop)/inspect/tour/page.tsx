import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireInspector } from "@/app/_handlers/inspector";
import { currentShop } from "@/components/frame/current-shop";
import { tourSteps } from "@/learn/inspect/components/tour-steps";
import { TourView } from "@/learn/inspect/components/tour-view";
import { askShop } from "@/learn/inspect/in-shop";
import { askForFreshCopy } from "@/learn/inspect/sightings";
import { findTourProduct } from "@/learn/inspect/tour";
import { services } from "@/lib/origin/services";
import { Problem } from "@/lib/platform/http/problem";
import { queryParam } from "@/lib/platform/http/query";
import { offeredLocale } from "@/lib/platform/shop";
import { controlsFor } from "../controls";

export const metadata: Metadata = { title: "The two-minute tour", robots: { index: false, follow: false } };

export default async function TourPage(): Promise<ReactNode> {
  await requireInspector();
  const { settings, sql } = services();
  const product = await findTourProduct(sql);
  const steps = tourSteps(product, settings, offeredLocale(currentShop(), "en"));
  const step = steps[Number(queryParam("step") || 1) - 1];
  if (!step) throw new Problem(404, `The tour has steps 1 to ${steps.length}.`);
  const [{ result: first }, controls] = await Promise.all([
    askForFreshCopy(async () => ({ result: await askShop(settings, "edge", step.path) })),
    controlsFor(product.id),
  ]);
  return <TourView steps={steps} step={step} first={first} controls={controls} />;
}
