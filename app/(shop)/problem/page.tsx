import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ProblemView, problemText } from "@/components/problem-view";
import { noSuchPage } from "@/lib/platform/http/problem";
import { requestContext } from "@/lib/platform/http/request-context";

export function generateMetadata(): Metadata {
  const { locale, problem } = requestContext();
  return { title: problemText(problem ?? noSuchPage(), locale).title, robots: { index: false } };
}

/** The origin renders this in place of any page that failed, and sends it with the problem's status. */
export default function ProblemPage(): ReactNode {
  const { locale, problem } = requestContext();
  return <ProblemView locale={locale} problem={problem ?? noSuchPage()} />;
}
