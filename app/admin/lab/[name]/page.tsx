import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireAdmin } from "@/app/_handlers/admin";
import { currentShop } from "@/components/frame/current-shop";
import { RunHistory } from "@/learn/lab/components/run-lists";
import { Workbench } from "@/learn/lab/components/workbench";
import { EXPERIMENTS, isExperiment } from "@/learn/lab/model/catalogue";
import { isActive } from "@/learn/lab/model/result";
import { findRun, listRuns } from "@/learn/lab/runs";
import { queryParam } from "@/lib/platform/http/query";

interface Props {
  params: Promise<{ name: string }>;
}

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  const { name } = await params;
  return { title: isExperiment(name) ? `Lab: ${EXPERIMENTS[name].title}` : "Lab" };
}

/** Shows the run that `?run=` names, or else the latest. */
export default async function ExperimentPage({ params }: Props): Promise<ReactNode> {
  const { sql } = await requireAdmin();
  const { name } = await params;
  if (!isExperiment(name)) notFound();
  const all = await listRuns(sql);
  const runs = all.filter(({ experiment }) => experiment === name);
  const wanted = queryParam("run");
  const shown = wanted ? (runs.find(({ id }) => String(id) === wanted) ?? notFound()) : runs[0];
  return (
    <div className="stack">
      <a href="/admin/lab">All experiments</a>
      <h1>{EXPERIMENTS[name].title}</h1>
      <p className="muted">{EXPERIMENTS[name].question}</p>
      <Workbench
        name={name}
        first={shown ? await findRun(sql, shown.id) : null}
        other={all.find((run) => run !== shown && isActive(run)) ?? null}
      />
      <RunHistory runs={runs.filter((run) => run !== shown)} timeZone={currentShop().timeZone} />
    </div>
  );
}
