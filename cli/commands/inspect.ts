import { setTimeout as sleep } from "node:timers/promises";
import { inspect } from "@/learn/inspect/inspect";
import { causeOf, probe } from "@/learn/inspect/probe";
import { phaseOf, type Report, reportOn } from "@/learn/inspect/report";
import { type CheckOptions, runCheck } from "../inspect/command";
import { formatFinding, formatInspection, formatTick, printable, printJson } from "../inspect/print";
import { createProgram } from "../program";

interface Options extends CheckOptions {
  watch?: true;
}

export function run(args: string[]): Promise<void> {
  const program = createProgram("cho-pho inspect").option("--watch", "ask again every second, until Ctrl-C");
  return runCheck(program, args, findsDanger);
}

async function findsDanger(url: string, options: Options): Promise<boolean> {
  const first = await inspect(url, options);
  if (options.json) printJson(first);
  else console.log(formatInspection(first));
  const findings = options.watch ? await watch(first, options) : first.findings;
  return findings.some(({ level }) => level === "danger");
}

/** Asks again a second after each answer or failure, until Ctrl-C or SIGTERM. It returns all that was found. */
async function watch(first: Report, { json, timeoutMs }: Options): Promise<Report["findings"]> {
  const stop = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => stop.abort());
  const seen = [...first.findings];
  let before = first;
  while (await sleep(1000, true, { signal: stop.signal }).catch(() => false)) {
    try {
      const report = reportOn(first.url, await probe(first.url, { timeoutMs }));
      const phase = phaseOf(report, before);
      const fresh = report.findings.filter(({ code }) => !seen.some((known) => known.code === code));
      seen.push(...fresh);
      before = report;
      if (json) printJson({ ...report, phase });
      else console.log([formatTick(report, phase), ...fresh.map(formatFinding)].join("\n"));
    } catch (error) {
      if (json) printJson({ error: causeOf(error) });
      else console.log(`No answer: ${printable(causeOf(error))}`);
    }
  }
  return seen;
}
