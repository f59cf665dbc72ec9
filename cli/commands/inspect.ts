import { z } from "zod";
import { inspect } from "@/tools/inspect/inspect";
import { TIMEOUT_MS } from "@/tools/inspect/probe";
import { formatFinding, formatInspection, formatTick, printable } from "../inspect/print";
import { watch } from "../inspect/watch";
import { createProgram, parseWith } from "../program";

interface Options {
  json?: true;
  watch?: true;
  timeout: number;
}

const SECONDS = z.coerce
  .number("must be a number of seconds")
  .positive("must be over 0")
  .max(600, "must be at most 600");

/** Exits 1 on a danger and 2 when it cannot ask. Under `--json`, even a bad argument is reported as JSON. */
export async function run(args: string[]): Promise<void> {
  function fail(cause: string): void {
    if (args.includes("--json")) printJson({ error: cause });
    else console.error(`cho-pho: cannot ask: ${printable(cause)}`);
    process.exitCode = 2;
  }
  await createProgram("cho-pho inspect")
    .configureOutput({
      outputError: (text) =>
        fail(
          text
            .trim()
            .replace(/^error: /, "")
            .replaceAll("\n", " "),
        ),
    })
    .argument("<url>")
    .option("--json", "print one line of JSON for each answer")
    .option("--watch", "ask again every second, until Ctrl-C")
    .option("--timeout <seconds>", "how long to wait for the response's head", parseWith(SECONDS), TIMEOUT_MS / 1000)
    .action(async (url: string, options: Options) => {
      process.exitCode = (await findsDanger(parseUrl(url), options)) ? 1 : 0;
    })
    .parseAsync(args, { from: "user" })
    .catch((error) => fail(causeOf(error)));
}

async function findsDanger(url: string, values: Options): Promise<boolean> {
  const options = { timeoutMs: Math.ceil(values.timeout * 1000) };
  const first = await inspect(url, options);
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

function parseUrl(text: string): string {
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text))
    throw new Error("the URL must start with http:// or https://");
  const url = new URL(text);
  if (url.username || url.password) throw new Error("the URL holds a password, which the report would print");
  return url.origin + url.pathname + url.search;
}

/** Failing at every address of a host gives an error with a code and no message. */
function causeOf(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  return message.trim() || String(code);
}

function printJson(value: unknown): void {
  console.log(printable(JSON.stringify(value)));
}
