import { inspect } from "@/learn/inspect/inspect";
import { causeOf } from "@/learn/inspect/probe";
import { type CheckOptions, runCheck } from "../inspect/command";
import { formatFinding, formatInspection, formatTick, printable, printJson } from "../inspect/print";
import { watch } from "../inspect/watch";
import { createProgram } from "../program";

interface Options extends CheckOptions {
  watch?: true;
}

export function run(args: string[]): Promise<void> {
  const program = createProgram("cho-pho inspect").option("--watch", "ask again every second, until Ctrl-C");
  return runCheck(program, args, findsDanger);
}

async function findsDanger(url: string, values: Options): Promise<boolean> {
  const options = { timeoutMs: values.timeoutMs };
  const first = await inspect(url, { ...options, personal: values.personal });
  if (values.json) printJson(first);
  else console.log(formatInspection(first));

  const seen = new Map(first.findings.map(({ code, level }) => [code, level]));
  for await (const tick of values.watch ? watch(first, options) : []) {
    if ("error" in tick) {
      if (values.json) printJson({ error: causeOf(tick.error) });
      else console.log(`No answer: ${printable(causeOf(tick.error))}`);
      continue;
    }
    const { report, phase } = tick;
    const fresh = report.findings.filter(({ code }) => !seen.has(code));
    for (const { code, level } of fresh) seen.set(code, level);
    if (values.json) printJson({ ...report, phase });
    else console.log([formatTick(report, phase), ...fresh.map(formatFinding)].join("\n"));
  }
  return [...seen.values()].includes("danger");
}
