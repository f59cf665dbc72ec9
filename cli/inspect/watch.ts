import { setTimeout as sleep } from "node:timers/promises";
import { type ProbeOptions, probe } from "@/learn/inspect/probe";
import { type Phase, phaseOf, type Report, reportOn } from "@/learn/inspect/report";

export type Tick = { report: Report; phase: Phase } | { error: Error };

/** Asks again a second after each answer, until Ctrl-C or SIGTERM. A failed request is a tick like any other. */
export async function* watch(first: Report, options: ProbeOptions): AsyncGenerator<Tick> {
  const stop = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => stop.abort());
  const { url } = first;
  let before = first;
  while (await sleep(1000, true, { signal: stop.signal }).catch(() => false)) {
    try {
      const report = reportOn(url, await probe(url, options));
      yield { report, phase: phaseOf(report, before) };
      before = report;
    } catch (error) {
      yield { error: error as Error };
    }
  }
}
