import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { removeDir, tempDir } from "@/tests/support/launch";
import { median } from "./report";

export interface Load {
  /** A server that the benchmark started on loopback. */
  url: string;
  /** Each visit's requests; see visits.lua. Under Zipf, the first visit is the most popular. */
  visits: string[][];
  zipf?: boolean;
  /** Whether a status of 400 or more is what the visits should get. */
  expectRefusals?: boolean;
}

export interface Measured {
  /** Requests a second. */
  perSecond: number;
  p99Ms: number;
  /** Answers with a status of 400 or more. */
  refused: number;
}

/** Runs wrk with one thread and 32 connections, and throws if any request failed. */
export async function wrk({ url, visits, zipf, expectRefusals }: Load, seconds: number): Promise<Measured> {
  const dir = tempDir();
  const file = join(dir, "visits");
  await writeFile(file, visits.map((requests) => requests.join("\t")).join("\n"));
  const script = ["-s", join(import.meta.dirname, "visits.lua"), url, "--", file, zipf ? "zipf" : "uniform"];
  const { stdout } = await promisify(execFile)("wrk", [
    "-t1",
    "-c32",
    `-d${seconds}s`,
    "--timeout",
    "30s",
    ...script,
  ]).finally(() => removeDir(dir));
  const { refused, broken, ...measured } = JSON.parse(stdout.slice(stdout.indexOf("{")));
  if (broken > 0 || (refused > 0 && !expectRefusals))
    throw new Error(`${url}: ${refused} errors, ${broken} broken requests`);
  return { ...measured, refused };
}

/** The median requests a second of each load, over three rounds in which they take turns, after a round to warm up. */
export async function race<Name extends string>(loads: Record<Name, Load>): Promise<Record<Name, number>> {
  const entries = Object.entries<Load>(loads).map(([name, load]) => ({ name, load, rates: [] as number[] }));
  for (const { load } of entries) await wrk(load, 3);
  for (let round = 0; round < 3; round++) {
    for (const { load, rates } of entries) rates.push((await wrk(load, 4)).perSecond);
  }
  return Object.fromEntries(entries.map(({ name, rates }) => [name, median(rates)])) as Record<Name, number>;
}
