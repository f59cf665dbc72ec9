import { z } from "zod";
import { audit, MAX_URLS, RATE } from "@/learn/audit/audit";
import { readExpectations } from "@/learn/audit/expectations";
import { type CheckOptions, runCheck } from "../inspect/command";
import { printJson } from "../inspect/print";
import { formatAudit, showProgress } from "../inspect/print-audit";
import { createProgram, parseWith } from "../program";

interface Options extends CheckOptions {
  rate: number;
  maxUrls: number;
  expect?: string;
}

const number = z.coerce.number("must be a number");
const PER_SECOND = number.min(0.1, "must be at least 0.1").max(200, "must be at most 200");
const COUNT = number.int("must be a whole number").positive("must be over 0").max(10_000, "must be at most 10000");

export function run(args: string[]): Promise<void> {
  const program = createProgram("cho-pho audit")
    .option("--expect <file>", "a JSON file of the policies that paths must have")
    .option("--max-urls <count>", "how many URLs to audit at most", parseWith(COUNT), MAX_URLS)
    .option("--rate <requests>", "how many requests to send a second at most", parseWith(PER_SECOND), RATE);
  return runCheck(program, args, findsDanger);
}

async function findsDanger(url: string, { expect, json, ...options }: Options): Promise<boolean> {
  const expectations = expect === undefined ? [] : await readExpectations(expect);
  const progress = showProgress();
  const result = await audit(url, { ...options, expectations, onProgress: progress.update }).finally(progress.end);
  if (json) printJson(result);
  else console.log(formatAudit(result));
  return result.findings.some(({ level }) => level === "danger");
}
